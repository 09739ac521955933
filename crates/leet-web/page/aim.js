// Finds where a real pointer reaches a widget, and makes sure that a press goes nowhere else.

import { currentMirror, elementOf } from "./changes.js";
import { onTrusted, send, targetOf } from "./channel.js";
import { viewportOf } from "./frames.js";
import { boxOf, contentRects, elementAt, isOnBackdrop, lineage } from "./nodes.js";
import { PRESS_EVENTS } from "./view.js";

/** @typedef {{ x: number, y: number, fit: number }} Spot */

/** How well a hit reaches the widget. One inside a control of its own is a last resort. */
const FIT = { none: 0, innerControl: 1, direct: 2 };
const FRACTIONS = [0.5, 0.25, 0.75, 0.05, 0.95];
const RECTS_TRIED = 4;
/** A browser may wait this long for a second tap before it makes a click of the first. */
const LONGEST_TAP = 400;

/** The press that is about to come. @type {{ element: Element, fit: number, verdict?: boolean } | undefined} */
let expected;
/** When a finger came up that has not yet become a click. */
let tappedAt = -Infinity;

/** @param {number} serial @param {{ at: Point | null, willPress: boolean, mayBeCovered: boolean }} how */
export function aim(serial, { at, willPress, mayBeCovered }) {
  const element = elementOf(serial);
  if (!element) return "gone";
  const found = search(element, at);
  if (mayBeCovered && at) {
    // A field that is hidden from the eye shows its wrapper.
    const point = pointOn(element, at);
    if (found.cover || elementAt(point.x, point.y) === element.parentElement) return { at: point };
  }
  if (willPress) expected = found.spot && { element, fit: found.spot.fit };
  if (!found.spot) return missed(found.cover);
  return isInCutRow(element, found.spot) ? { inCutRow: found.spot } : { at: found.spot };
}

/** @param {Element} element @param {Point} at */
function isInCutRow(element, { x }) {
  const row = lineage(element).find((outer) => outer.role === "row");
  if (!row) return false;
  const { top, bottom } = row.getBoundingClientRect();
  return [top + 1, bottom - 1].some((y) => !lineage(elementAt(x, y)).includes(row));
}

/** Follows a point of a frame's viewport out into this one. @param {number} serial @param {{ at: Point, willPress: boolean }} how */
export function aimThrough(serial, { at, willPress }) {
  const element = elementOf(serial);
  if (!element) return "gone";
  const { x, y, scale } = viewportOf(element);
  const outer = { x: x + at.x * scale, y: y + at.y * scale };
  const hit = elementAt(outer.x, outer.y);
  // Any press that this document gets has missed the frame.
  if (willPress) expected = { element, fit: Infinity };
  if (hit === element) return { at: outer };
  return missed(hit && !lineage(element).includes(hit) ? hit : undefined);
}

/** @param {Element | undefined} cover */
function missed(cover) {
  return cover ? { covered: currentMirror()?.nodeAround(cover)?.serial ?? null } : "outOfView";
}

/** @param {number} serial @param {{ at: Point | null, block: ScrollLogicalPosition }} how */
export function bringIntoView(serial, { at, block }) {
  const element = elementOf(serial);
  for (const face of element ? facesOf(element) : []) {
    face.scrollIntoView({ block, inline: "nearest", behavior: "instant" });
    if (element && search(element, at).spot) return;
  }
  // It may be larger than what shows of it.
  for (const outer of element && at ? lineage(element).slice(1) : []) {
    if (!element || !at || search(element, at).spot) return;
    const isRoot = outer === document.documentElement;
    const port = isRoot
      ? new DOMRect(0, 0, innerWidth, innerHeight)
      : outer.getBoundingClientRect();
    const { x, y } = pointOn(element, at);
    const [left, top] = [x - port.x - port.width / 2, y - port.y - port.height / 2];
    (isRoot ? window : outer).scrollBy({ left, top, behavior: "instant" });
  }
}

/** @param {Element} element @param {Point} at */
function pointOn(element, at) {
  const { left, top, width, height } = boxOf(element);
  // The root takes presses beyond its own box.
  if (element === document.documentElement)
    return { x: Math.round(left) + at.x, y: Math.round(top) + at.y };
  const within = (/** @type {number} */ offset, /** @type {number} */ side) =>
    Math.max(Math.min(offset, Math.ceil(side) - 1), 0);
  return { x: Math.round(left) + within(at.x, width), y: Math.round(top) + within(at.y, height) };
}

/** The element, and the labels that stand in for it. @param {Element} element */
function facesOf(element) {
  return [element, ...(element instanceof HTMLInputElement ? (element.labels ?? []) : [])];
}

/** @param {Element} element @param {Point | null} at @returns {{ spot?: Spot, cover?: Element }} */
function search(element, at) {
  /** @type {{ spot?: Spot, cover?: Element }} */
  const found = {};
  // A click on a container, such as a backdrop, means one beside its content.
  const node = currentMirror()?.nodes.get(element);
  const isRoot = element === document.documentElement;
  const wantsBlank =
    isRoot ||
    (node?.facts.role === "generic" && !node.facts.patterns) ||
    node?.facts.role === "dialog";
  /** @type {Spot | undefined} */
  let onBody;
  for (const { x, y } of at ? near(pointOn(element, at)) : points(element)) {
    const hit = elementAt(x, y);
    const isBlank = hit === element || (isRoot && hit && isOnBackdrop(hit, x, y));
    if (wantsBlank && isBlank) return { spot: { x, y, fit: FIT.direct } };
    // A page may listen on its body, which the root reaches beyond.
    if (isRoot && hit === document.body) onBody ??= { x, y, fit: FIT.direct };
    const fit = hit ? fitOf(hit, element) : FIT.none;
    if (fit > (found.spot?.fit ?? FIT.none)) found.spot = { x, y, fit };
    if (at ? found.spot : fit === FIT.direct && !wantsBlank) break;
    // An ancestor shows where the element is clipped, and covers nothing.
    if (hit && !lineage(element).includes(hit)) found.cover ??= hit;
  }
  return onBody ? { spot: onBody } : found;
}

/** Rounding may put a point on an edge just outside. @param {Point} point */
function near({ x, y }) {
  return [0, 1, -1].map((by) => ({ x: x + by, y: y + by }));
}

/** Points of the element within the viewport, the middle first. @param {Element} element */
function* points(element) {
  if (element === document.documentElement)
    return yield* pointsIn([new DOMRect(0, 0, innerWidth, innerHeight)]);
  yield* pointsIn(element.getClientRects());
  yield* pointsIn(contentRects(element).filter(({ width }) => width > 0));
  for (const label of facesOf(element).slice(1)) yield* pointsIn(label.getClientRects());
}

/** @param {Iterable<DOMRect>} rects */
function* pointsIn(rects) {
  for (const rect of [...rects].slice(0, RECTS_TRIED)) {
    const [left, right] = [Math.max(rect.left, 0), Math.min(rect.right, innerWidth)];
    const [top, bottom] = [Math.max(rect.top, 0), Math.min(rect.bottom, innerHeight)];
    if (right - left < 1 || bottom - top < 1) continue;
    for (const down of FRACTIONS) {
      for (const across of FRACTIONS)
        yield { x: left + (right - left) * across, y: top + (bottom - top) * down };
    }
  }
}

/** @param {Element} hit @param {Element} element */
function fitOf(hit, element) {
  let fit = FIT.direct;
  for (const outer of lineage(hit)) {
    if (outer === element) return fit;
    if (outer instanceof HTMLLabelElement && outer.control === element)
      return fit === FIT.direct ? fit : FIT.none;
    const facts = currentMirror()?.nodes.get(outer)?.facts;
    if (facts?.patterns || facts?.labelFor) fit = FIT.innerControl;
  }
  const { pointerEvents, display } = getComputedStyle(element);
  const passesThrough = pointerEvents === "none" || display === "contents";
  if (
    passesThrough &&
    lineage(element).slice(0, 3).includes(hit) &&
    !element.matches("a, button, input")
  ) {
    return FIT.innerControl;
  }
  return isDecorationOf(hit, element) ? FIT.innerControl : FIT.none;
}

/** A placeholder or a drawn box that lies over a field, within its wrapper. @param {Element} hit @param {Element} field */
function isDecorationOf(hit, field) {
  const wrapper = field.parentElement;
  if (!(field instanceof HTMLInputElement) || !wrapper?.contains(hit) || hit === wrapper)
    return false;
  const isSmall = hit.getBoundingClientRect().height <= 3 * Math.max(field.offsetHeight, 16);
  return isSmall && wrapper.querySelectorAll("a, button, input, select, textarea").length === 1;
}

/** The page can change between aiming and pressing. A press that would miss is held back whole. */
export function guardPresses() {
  for (const type of PRESS_EVENTS) onTrusted(type, guard, false);
  onTrusted("pointerup", ({ pointerType }) => {
    if (pointerType === "touch") tappedAt = performance.now();
  });
  onTrusted("click", () => (tappedAt = -Infinity));
}

/** @param {Event} event */
function guard(event) {
  if (!expected) return;
  if (expected.verdict === undefined && event.type === "pointerdown") {
    const { element, fit } = expected;
    // For text in a slot, the two name different elements.
    const hits = [
      targetOf(event),
      event instanceof MouseEvent && elementAt(event.clientX, event.clientY),
    ];
    expected.verdict = hits.some((hit) => hit && fitOf(hit, element) >= fit);
    send("landed", { hit: expected.verdict });
  }
  if (expected.verdict !== false) return;
  event.stopImmediatePropagation();
  event.preventDefault();
}

export function isTapPending() {
  return performance.now() - tappedAt < LONGEST_TAP;
}

export function stopGuarding() {
  expected = undefined;
}
