const shown = /** @type {HTMLElement} */ (document.getElementById("frames"));

function tick() {
  shown.textContent = String(Number(shown.textContent) + 1);
  requestAnimationFrame(tick);
}

tick();
