// What the listeners to a hand share: the widget that an input goes to, as it was just before.

import { currentMirror, flush } from "./changes.js";
import { tell } from "./channel.js";
import { boxOf } from "./nodes.js";

/** @import { MirrorNode } from "./nodes.js" */

/** How many of the widgets around a point are told with it. */
const BOXES_TOLD = 24;

export const hand = {
  /** The field that is being typed in, whose state before the first key the driver already has. @type {Element | undefined} */
  typingIn: undefined,
  /** What the pointer has last come onto, until a key or the wheel is used. @type {{ element: Element, at: number } | undefined} */
  entered: undefined,
  /** What the pointer has been moved onto since the last press or key. @type {Element | undefined} */
  movedOnto: undefined,
};

/** @param {string} what */
export function unsupported(what) {
  tell("unsupported", { what });
}

/** Brings the driver up to date. @param {Element} element */
export function nodeBeforeInput(element) {
  if (element !== hand.typingIn) flush();
  return currentMirror()?.nodeAround(element);
}

/**
 * A point, with the boxes of the node under it and of those around that.
 * @param {MirrorNode | undefined} node @param {Point} at @param {Map<MirrorNode, DOMRect>} [earlier] boxes
 */
export function spotOn(node, at, earlier) {
  const boxes = [];
  for (let outer = node; outer && boxes.length < BOXES_TOLD; outer = outer.parent) {
    const { x, y, width, height } =
      (earlier?.get(outer)?.height && earlier.get(outer)) || boxOf(outer.element);
    boxes.push([outer.serial, [x, y, width, height].map(Math.round)]);
  }
  return { at, boxes };
}

/** @param {MouseEvent | Touch} event @returns {Point} */
export function pointOf({ clientX, clientY }) {
  return { x: Math.round(clientX), y: Math.round(clientY) };
}

/** @param {KeyboardEvent | MouseEvent} event */
export function modifiersOf(event) {
  // Some systems report AltGr, which only picks a character, as Control and Alt.
  const names = event.getModifierState("AltGraph")
    ? ["Shift"]
    : ["Control", "Alt", "Meta", "Shift"];
  return names.filter((name) => event.getModifierState(name));
}
