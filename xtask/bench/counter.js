// Counts each kind of step, also from one page to the next.

const element = (/** @type {string} */ id) =>
  /** @type {HTMLTextAreaElement} */ (document.getElementById(id));
const [count, note, banner] = ["count", "note", "banner"].map(element);

function add() {
  count.textContent = String(Number(count.textContent) + 1);
}

count.textContent = new URLSearchParams(location.search).get("count") ?? "0";
element("again").setAttribute("href", `?count=${Number(count.textContent) + 1}`);
for (const id of ["add", "below", "shift"]) element(id)?.addEventListener("click", add);
element("shift").addEventListener("click", () => (banner.hidden = !banner.hidden));
note.addEventListener("input", () => note.value.endsWith(".") && add());

for (const type of location.search === "?delays" ? ["pointerdown", "keydown"] : []) {
  addEventListener(type, ({ timeStamp }) =>
    console.info(`${type} after ${performance.now() - timeStamp}`),
  );
}
