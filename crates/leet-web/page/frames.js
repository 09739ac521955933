// What passes between a document and the frames in it. Each has a mirror of its own.

import { send } from "./channel.js";

export const isTop = window === window.top;
const PEEK = `${SETTINGS.bridge}-peek`;

/** What a frame's document takes from its place in the outer one. @type {Inherited | undefined} */
let inherited = isTop
  ? { states: SETTINGS.states.RENDERED | SETTINGS.states.FOCUSED, origin: [0, 0] }
  : undefined;
let isStirred = false;

export function inheritance() {
  return inherited;
}

/** @param {Inherited} given */
export function setInheritance(given) {
  inherited = given;
}

/** The driver looks only at the tab in front, and at documents that say that something has happened. */
export function stir() {
  if (!isStirred) send("stirred");
  isStirred = true;
}

export function calm() {
  isStirred = false;
}

/** @param {() => void} look for what a script from outside may have changed with no sign */
export function onPeek(look) {
  window.addEventListener(PEEK, look);
}

/** Only a document of the same origin can be changed from here, and only such a one can be reached. */
export function peekIntoFrames(/** @type {Iterable<Element>} */ hosts) {
  for (const host of hosts) {
    if (host instanceof HTMLIFrameElement && host.contentDocument)
      host.contentWindow?.dispatchEvent(new Event(PEEK));
  }
}

/** Where a frame's viewport lies in this one, and how it is scaled. @param {Element} host */
export function viewportOf(host) {
  const { left, top, width } = host.getBoundingClientRect();
  const { paddingLeft, paddingTop } = getComputedStyle(host);
  const scale = host instanceof HTMLElement && host.offsetWidth > 0 ? width / host.offsetWidth : 1;
  return {
    x: left + (host.clientLeft + parseFloat(paddingLeft)) * scale,
    y: top + (host.clientTop + parseFloat(paddingTop)) * scale,
    scale,
  };
}
