const count = /** @type {HTMLOutputElement} */ (document.getElementById("count"));
const add = /** @type {HTMLButtonElement} */ (document.getElementById("add"));

add.addEventListener("click", () => {
  count.textContent = String(Number(count.textContent) + 1);
});
