// Whether something in view is hidden in part or whole by the layout around it.

import { elementAt, lineage } from "./nodes.js";

/** @import { MirrorNode } from "./nodes.js" */

const OVERLAY = "dialog, [popover], [role=dialog], [role=menu], [role=listbox], [role=tooltip]";
const POINTS = [
  [0.5, 0.5],
  [0.1, 0.1],
  [0.9, 0.1],
  [0.1, 0.9],
  [0.9, 0.9],
];
/** Smaller boxes hold text for screen readers. */
const SMALLEST_BOX = 4;

/** @param {MirrorNode} node @param {DOMRect} rect */
export function isCovered({ element }, rect) {
  const inView =
    rect.top >= 0 && rect.left >= 0 && rect.bottom <= innerHeight && rect.right <= innerWidth;
  if (!inView || rect.width < SMALLEST_BOX || rect.height < SMALLEST_BOX) return false;
  const own = lineage(element);
  return POINTS.every(([across, down]) => {
    const [x, y] = [rect.x + rect.width * across, rect.y + rect.height * down];
    const over = lineage(elementAt(x, y));
    const standsIn = over.some(
      (each) => each instanceof HTMLLabelElement && each.control === element,
    );
    if (over.includes(element) || own.includes(over[0]) || standsIn) return false;
    const floats = (/** @type {Element} */ each) =>
      each.matches(OVERLAY) || /fixed|sticky/.test(getComputedStyle(each).position);
    // What a container has scrolled out of sight is not under anything.
    return (
      !over.some((each) => !own.includes(each) && floats(each)) &&
      document.elementsFromPoint(x, y).some((each) => each === element)
    );
  });
}

/** @param {MirrorNode} node */
export function isClipped({ element, style, overflow, runs }) {
  const { clientWidth, clientHeight } = element;
  const hasText = runs.some(([, text]) => text.trim());
  if (!hasText || clientWidth < SMALLEST_BOX || clientHeight < SMALLEST_BOX) return false;
  const [across, down = across] = overflow.split(" ");
  // Text that is indented out of the box gives way to a picture.
  if (Math.abs(parseFloat(style.textIndent)) >= Math.min(clientWidth, 100)) return false;
  const cutAcross =
    /hidden|clip/.test(across) &&
    style.textOverflow === "clip" &&
    element.scrollWidth > clientWidth + 1;
  const isClamped = style.webkitLineClamp !== "none";
  const cutDown =
    /hidden|clip/.test(down) &&
    !isClamped &&
    element.scrollHeight > clientHeight + parseFloat(style.fontSize) / 2;
  return cutAcross || cutDown;
}
