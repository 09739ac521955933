// What leaves the isolated world, and how it hears the page's events.

/** @param {string} kind @param {object} [content] */
export function send(kind, content = {}) {
  const json = JSON.stringify({ [kind]: content });
  // Half a surrogate pair is no text that the driver could hold.
  const escapes = /\\(?:u(d[89a-f]..)|.)/g;
  leetSend(
    json.includes("\\ud") ? json.replace(escapes, (all, half) => (half ? "\ufffd" : all)) : json,
  );
}

/** @type {(() => void)[]} */
const subscriptions = [];

/**
 * Hears real events before any of the page's own listeners do.
 * @template {keyof WindowEventMap} Type
 * @param {Type} type
 * @param {(event: WindowEventMap[Type]) => void} listener
 */
export function onTrusted(type, listener, passive = true) {
  /** @param {WindowEventMap[Type]} event */
  const filtered = (event) => {
    try {
      if (event.isTrusted) listener(event);
    } catch (error) {
      // Left to itself, this would be reported as an exception of the app's.
      send("unsupported", { what: `a ${type} event, on which LEET failed with ${error}` });
    }
  };
  const subscribe = () => window.addEventListener(type, filtered, { capture: true, passive });
  subscriptions.push(subscribe);
  subscribe();
}

/** `document.open()` removes every listener. */
export function listenAgain() {
  for (const subscribe of subscriptions) subscribe();
}

/** The element that an event is really for, within open shadow roots too. @param {Event} event */
export function targetOf(event) {
  const [first] = event.composedPath();
  return first instanceof Element ? first : document.documentElement;
}
