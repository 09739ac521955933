// Tells the test's server what the page received, in order.
window.effect = (text) => {
  const request = new XMLHttpRequest();
  request.open("POST", "/effect", false);
  request.send(text);
};

// Any element with `data-effect` reports its clicks, and any field its changes.
document.addEventListener("click", ({ target }) => {
  const source = target.closest("[data-effect]");
  if (source) window.effect(source.dataset.effect);
});
document.addEventListener("change", ({ target, isTrusted }) => {
  if (!target.matches("[data-report]")) return;
  const chosen = target.selectedOptions && [...target.selectedOptions].map((each) => each.value);
  const value = target.type === "checkbox" ? target.checked : (chosen ?? target.value);
  window.effect(`${target.name}=${value}${isTrusted ? "" : " (not from real input)"}`);
});
