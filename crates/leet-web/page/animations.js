// The animations that a step may have started. A document does not list those in its shadow roots.

import { shadowOf } from "./shadows.js";

/** Those in which something has changed during this step. @type {Set<ShadowRoot>} */
const roots = new Set();

/** @param {Node} node */
export function noteChangeOf(node) {
  const own = node.getRootNode();
  if (own instanceof ShadowRoot) roots.add(own);
  const inner = node instanceof Element && shadowOf(node);
  if (inner) roots.add(inner);
}

export function animations() {
  return [document, ...roots].flatMap((root) => root.getAnimations());
}

export function forgetChangedRoots() {
  roots.clear();
}
