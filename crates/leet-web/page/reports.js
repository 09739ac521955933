// Runs in the page's own world, and tells the isolated one what only this one can see.

const { apply } = Reflect;
const { dispatchEvent } = EventTarget.prototype;
const { appendChild, removeChild } = Node.prototype;
const [Carrier, Signal] = [Comment, FocusEvent];

/** @param {string} what @param {Node} [relatedTarget] */
function signal(what, relatedTarget) {
  apply(dispatchEvent, window, [new Signal(`${SETTINGS.bridge}-${what}`, { relatedTarget })]);
}

Element.prototype.attachShadow = new Proxy(Element.prototype.attachShadow, {
  apply(attach, host, values) {
    /** @type {ShadowRoot} */
    const root = apply(attach, host, values);
    if (root.mode === "closed") {
      const carrier = new Carrier();
      signal("root", carrier);
      apply(appendChild, root, [carrier]);
      signal("root");
      apply(removeChild, root, [carrier]);
    }
    return root;
  },
});

if (SETTINGS.recording) {
  window.close = new Proxy(window.close, {
    apply(close, receiver, values) {
      signal("close");
      return apply(close, receiver, values);
    },
  });
  const dropper = window.EyeDropper?.prototype;
  if (dropper) {
    dropper.open = new Proxy(dropper.open, {
      apply(open, receiver, values) {
        signal("dropper");
        return apply(open, receiver, values);
      },
    });
  }
}
