// Scrolls for the driver: to a place, and through the lists that hold only the rows in view.

import { currentMirror, elementOf } from "./changes.js";
import { scrollerFor } from "./geometry.js";

/** @import { MirrorNode } from "./nodes.js" */

/** A list with more widgets than this holds all its rows. */
const LARGEST_WINDOW = 5000;
/** How much of its height a list is scrolled by, so that no row is passed over. */
const STRIDE = 0.9;

/** The lists that are yet to be searched, each with its place before that. @type {{ list: Element, home: number, isBegun: boolean }[]} */
let searches = [];

/** @param {number} serial @param {Point} to */
export function scrollTo(serial, { x, y }) {
  const element = elementOf(serial);
  if (element) scrollerFor(element).scrollTo({ left: x, top: y, behavior: "instant" });
  return element !== undefined;
}

/** Tells whether there is any list to search. */
export function beginSearch() {
  const virtual = [...(currentMirror()?.scrollers ?? [])].filter(isVirtual);
  const lists = virtual.map(({ element }) => scrollerFor(element));
  searches = lists.map((list) => ({ list, home: list.scrollTop, isBegun: false }));
  return searches.length > 0;
}

/** Turns to the next rows, unless the text is there. Tells whether it did. @param {string} text */
export function searchOn(text) {
  const [search] = searches;
  const shows = (/** @type {MirrorNode} */ node) =>
    !node.boxless && (node.facts.name === text || node.runs.some((run) => run[1].trim() === text));
  if (!search || [...(currentMirror()?.nodes.values() ?? [])].some(shows)) return false;
  const { list, home, isBegun } = search;
  const isAtEnd = isBegun && list.scrollTop + list.clientHeight >= list.scrollHeight - 1;
  if (isAtEnd) searches.shift();
  const next = isBegun ? list.scrollTop + list.clientHeight * STRIDE : 0;
  list.scrollTo({ top: isAtEnd ? home : next, behavior: "instant" });
  search.isBegun = true;
  return true;
}

/** Whether most of what it scrolls through is empty, beyond the rows that it shows. @param {MirrorNode} node */
function isVirtual(node) {
  const { scrollHeight, clientHeight } = scrollerFor(node.element);
  if (!node.scroll || scrollHeight < 2 * clientHeight) return false;
  const parts = [...node.children];
  for (const part of parts) if (parts.push(...part.children) > LARGEST_WINDOW) return false;
  const holders = parts.filter((part) => !part.boxless && part.runs.some((run) => run[1].trim()));
  const boxes = holders.map(({ element }) => element.getBoundingClientRect());
  const filled =
    Math.max(...boxes.map((box) => box.bottom)) - Math.min(...boxes.map((box) => box.top));
  return boxes.length > 2 && filled > clientHeight / 2 && scrollHeight - filled > clientHeight;
}
