// Where widgets are for a screenshot, and picking one with the pointer.

import { currentMirror, elementOf, flush } from "./changes.js";
import { onTrusted, send, targetOf } from "./channel.js";
import { isTop, viewportOf } from "./frames.js";
import { contentRects, lineage } from "./nodes.js";

export const PRESS_EVENTS = /** @type {const} */ ([
  "pointerdown",
  "mousedown",
  "pointerup",
  "mouseup",
  "click",
  "dblclick",
  "auxclick",
  "contextmenu",
]);

let isPicking = false;
/** Whether the press that is under way belongs to picking, which may have ended before it does. */
let holdsPress = false;

/**
 * The boxes of widgets with any text that spills over, and the viewports of frames. The top document
 * gives them in pixels of the screen.
 * @param {number[]} widgets @param {number[]} hosts
 */
export function layoutOf(widgets, hosts) {
  flush();
  const view = isTop ? visualViewport : null;
  const scale = view ? view.scale * devicePixelRatio : 1;
  return {
    own: { x: -(view?.offsetLeft ?? 0) * scale, y: -(view?.offsetTop ?? 0) * scale, scale },
    size: [(view?.width ?? 0) * scale, (view?.height ?? 0) * scale],
    boxes: widgets.map(elementOf).map((element) => element && paintedEdges(element)),
    clipped: widgets.filter((serial) => isScrolledAway(elementOf(serial))),
    frames: hosts.map(elementOf).map((host) => host && viewportOf(host)),
  };
}

/** @param {Element} element */
function paintedEdges(element) {
  const { overflow, display } = getComputedStyle(element);
  const own = display === "contents" ? [] : [...element.getClientRects()];
  const hasText = [...element.childNodes].some((node) => node instanceof Text && node.data.trim());
  const maySpill = overflow === "visible" && (hasText || own.length === 0);
  const spilt = maySpill ? contentRects(element).filter(({ width }) => width) : [];
  const edges = [...own, ...spilt].map(({ left, top, right, bottom }) => [
    left,
    top,
    right,
    bottom,
  ]);
  if (edges.length === 0) return null;
  return edges.reduce((all, each) =>
    all.map((edge, side) => (side < 2 ? Math.min : Math.max)(edge, each[side])),
  );
}

/** Out of a box that scrolls, or of a frame. @param {Element | undefined} element */
function isScrolledAway(element) {
  if (!element) return false;
  const { left, top, right, bottom } = element.getBoundingClientRect();
  const around = lineage(element)
    .slice(1, -2)
    .filter((outer) => /auto|scroll/.test(getComputedStyle(outer).overflow));
  const ports = around.map((outer) => outer.getBoundingClientRect());
  if (!isTop) ports.push(new DOMRect(0, 0, innerWidth, innerHeight));
  return ports.some(
    (port) => right < port.left || left > port.right || bottom < port.top || top > port.bottom,
  );
}

/** @param {number} serial */
export function scrollNear(serial) {
  elementOf(serial)?.scrollIntoView({ block: "nearest", inline: "nearest", behavior: "instant" });
}

/** @param {boolean} isOn */
export function setPicking(isOn) {
  isPicking = isOn;
}

/** Must come before any other listener to presses. */
export function listenToPicking() {
  for (const type of PRESS_EVENTS) onTrusted(type, pressed, false);
  // The browser takes its mark away at every move.
  onTrusted("pointermove", (event) => isPicking && send("pointed", { widget: serialAt(event) }));
  onTrusted("keydown", (event) => {
    holdsPress = false;
    if (!isPicking || event.key !== "Escape") return;
    event.stopImmediatePropagation();
    send("picked");
  });
}

/** @param {Event} event */
function pressed(event) {
  if (event.type === "pointerdown") holdsPress = isPicking;
  if (!holdsPress) return;
  event.stopImmediatePropagation();
  event.preventDefault();
  if (event.type === "pointerdown") send("picked", { widget: serialAt(event) });
}

/** @param {Event} event */
function serialAt(event) {
  flush();
  return currentMirror()?.nodeAround(targetOf(event))?.serial;
}
