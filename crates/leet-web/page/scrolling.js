// Reports a hand's scrolling, and its turns of a wheel that the page has its own use for.

import { currentMirror, flush } from "./changes.js";
import { onTrusted, targetOf, tell } from "./channel.js";
import { scrollerFor } from "./geometry.js";
import { hand, modifiersOf, nodeBeforeInput, pointOf, spotOn } from "./hand.js";
import { lineage } from "./nodes.js";

/** Turns that come this close together are one gesture. */
const TURNS_APART = 200;
/** Scrolling that starts later than this after the wheel or a finger is the page's own. */
const LONGEST_LAG = 500;

let byHandUntil = -Infinity;
/** What the hand is over, and all that is around that. @type {Element[]} */
let around = [];
let lastTurn = -Infinity;
/** @type {Set<Element>} */
const scrolled = new Set();

export function listenToScrolling() {
  onTrusted("wheel", wheeled);
  onTrusted("scroll", ({ target }) => {
    const element = target instanceof Element ? target : document.documentElement;
    // A page may scroll something else along with it.
    if (performance.now() > byHandUntil || !around.includes(element)) return;
    scrolled.add(element);
    byHandUntil = Math.max(byHandUntil, performance.now() + LONGEST_LAG);
  });
  onTrusted("scrollend", report);
}

/** @param {Element} under @param {number} longest how long from now scrolling is the hand's doing */
export function expectScrolling(under, longest) {
  // A row may be taken out of a virtual list while the wheel still turns over it.
  if (under.isConnected) around = lineage(under);
  byHandUntil = performance.now() + longest;
}

/** Before any other input, whose own scrolling a replay will repeat. */
export function endScrolling() {
  byHandUntil = -Infinity;
  report();
}

function report() {
  if (scrolled.size === 0) return;
  flush();
  for (const element of scrolled) {
    const { scrollLeft, scrollTop } = scrollerFor(element);
    const node = currentMirror()?.nodes.get(element);
    const to = { x: Math.round(scrollLeft), y: Math.round(scrollTop) };
    if (node?.scroll) tell("scroll", { widget: node.serial, to });
  }
  scrolled.clear();
}

/** @param {WheelEvent} event */
function wheeled(event) {
  hand.entered = undefined;
  const element = targetOf(event);
  expectScrolling(element, LONGEST_LAG);
  const isFirst = performance.now() - lastTurn > TURNS_APART;
  lastTurn = performance.now();
  const node = isFirst ? nodeBeforeInput(element) : currentMirror()?.nodeAround(element);
  const spot = spotOn(node, pointOf(event));
  setTimeout(() => {
    if (!event.defaultPrevented) return;
    byHandUntil = -Infinity;
    scrolled.clear();
    const by = { x: Math.round(event.deltaX), y: Math.round(event.deltaY) };
    tell("wheel", { spot, by, held: modifiersOf(event) });
  });
}

/** @param {PointerEvent} event @param {Element} element */
export function isOnScrollBar(event, element) {
  const { clientWidth, clientHeight, scrollWidth, scrollHeight } = element;
  const ofWindow = element === document.documentElement;
  const [x, y] = ofWindow ? [event.clientX, event.clientY] : [event.offsetX, event.offsetY];
  if (!ofWindow && !/auto|scroll/.test(getComputedStyle(element).overflow)) return false;
  return (
    (scrollHeight > clientHeight && (x >= clientWidth || x < 0)) ||
    (scrollWidth > clientWidth && y >= clientHeight)
  );
}
