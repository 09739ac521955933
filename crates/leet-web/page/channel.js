// What leaves the isolated world, and how it hears the page's events.

import { innermost } from "./nodes.js";

/** @param {string} kind @param {object} [content] */
export function send(kind, content = {}) {
  const json = JSON.stringify({ [kind]: content });
  // Half a surrogate pair is no text that the driver could hold.
  const escapes = /\\(?:u(d[89a-f]..)|.)/g;
  leetSend(
    json.includes("\\ud") ? json.replace(escapes, (all, half) => (half ? "\ufffd" : all)) : json,
  );
}

/** Of what a hand did. @param {string} kind @param {object} [content] */
export function tell(kind, content = {}) {
  send("hand", { [kind]: content });
}

/** @type {((target: EventTarget) => void)[]} */
const subscriptions = [];
/** @type {typeof subscriptions} */
const inRoots = [];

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
      tell("unsupported", { what: `a ${type} event, on which LEET failed with ${error}` });
    }
  };
  const subscribe = (/** @type {EventTarget} */ target) =>
    target.addEventListener(type, /** @type {EventListener} */ (filtered), {
      capture: true,
      passive,
    });
  subscriptions.push(subscribe);
  // These stay within their shadow root.
  if (type === "scroll" || type === "scrollend") inRoots.push(subscribe);
  subscribe(window);
}

/** @param {ShadowRoot} root */
export function listenIn(root) {
  for (const subscribe of inRoots) subscribe(root);
}

/** `document.open()` removes every listener. */
export function listenAgain() {
  for (const subscribe of subscriptions) subscribe(window);
}

/** The element that an event is really for, within shadow roots too. @param {Event} event */
export function targetOf(event) {
  const [first] = event.composedPath();
  if (!(first instanceof Element)) return document.documentElement;
  // From outside a closed root, its host stands for all that is in it.
  const isPointed = event instanceof MouseEvent;
  if (first.shadowRoot) return first;
  return innermost(first, (root) =>
    isPointed ? root.elementFromPoint(event.clientX, event.clientY) : root.activeElement,
  );
}
