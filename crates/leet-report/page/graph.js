// Draws the screens that were visited, the ways between them, and the exits that were not taken.

import { fill, h } from "./dom.js";
import { usedOn } from "./screens.js";

/** @import { Screen } from "./story.d.ts" */
/** @typedef {{ name: string, screen?: Screen, column: number, row: number }} Place */

const [BOX_WIDTH, BOX_HEIGHT, COLUMN_WIDTH, ROW_HEIGHT] = [220, 40, 280, 52];
const MOST_BOXES = 150;
const LONGEST_LABEL = 28;

/** Each screen goes one column right of the nearest that leads to it. @param {Screen[]} screens */
function layOut(screens) {
  const visited = new Map(screens.map((screen) => [screen.name, screen]));
  /** @type {Map<string, Place>} */
  const places = new Map();
  /** @type {number[]} */
  const heights = [];
  const put = (/** @type {string} */ name, /** @type {number} */ column, least = 0) => {
    if (places.has(name) || places.size >= MOST_BOXES) return;
    const row = Math.max(heights[column] ?? 0, least);
    heights[column] = row + 1;
    places.set(name, { name, screen: visited.get(name), column, row });
  };
  const spread = (/** @type {boolean} */ areTaken) => {
    for (const { screen, column, row } of places.values()) {
      for (const { leadsTo, uses } of screen?.controls ?? [])
        if (leadsTo && (areTaken ? uses > 0 : !visited.has(leadsTo))) put(leadsTo, column + 1, row);
    }
  };
  for (const { name } of screens) {
    if (places.has(name)) continue;
    put(name, 0);
    spread(true);
  }
  spread(false);
  return places;
}

/** @param {string} tag @param {Record<string, string | number>} attributes */
function drawn(tag, attributes) {
  const element = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, String(value));
  return element;
}

/** @param {Place} from @param {Place} to */
function way(from, to) {
  const [y, endY] = [from, to].map(({ row }) => row * ROW_HEIGHT + BOX_HEIGHT / 2);
  const x = from.column * COLUMN_WIDTH + BOX_WIDTH;
  const isOnward = to.column > from.column;
  const endX = to.column * COLUMN_WIDTH + (isOnward ? 0 : BOX_WIDTH);
  const bend = isOnward ? -30 : 30;
  const kind = to.screen ? (isOnward ? "onward" : "back") : "untaken";
  return drawn("path", {
    class: kind,
    d: `M${x} ${y} C${x + 30} ${y} ${endX + bend} ${endY} ${endX} ${endY}`,
  });
}

/** @param {Screen[]} screens @param {(name: string) => void} show */
export function graph(screens, show) {
  const places = layOut(screens);
  const all = [...places.values()];
  const ways = all.flatMap((from) => {
    // An exit is drawn once, from the first screen that has it.
    const ends = (from.screen?.controls ?? []).flatMap(({ leadsTo, uses }) => {
      const to = places.get(leadsTo ?? "");
      return to && (to.screen ? uses > 0 : to.column === from.column + 1) ? [to] : [];
    });
    return [...new Set(ends)].map((to) => way(from, to));
  });
  const box = (/** @type {Place} */ { name, screen, column, row }) => {
    const label = name.length > LONGEST_LABEL ? `…${name.slice(1 - LONGEST_LABEL)}` : name;
    const words = [
      h("code", {}, label),
      h(
        "span",
        { class: "aside" },
        screen ? `${usedOn(screen)} of ${screen.controls.length} controls used` : "not visited",
      ),
    ];
    const element = screen
      ? h("button", { type: "button", title: name, onclick: () => show(name) }, words)
      : h("p", { title: name }, words);
    const [left, top] = [column * COLUMN_WIDTH, row * ROW_HEIGHT];
    Object.assign(element.style, {
      left: `${left}px`,
      top: `${top}px`,
      width: `${BOX_WIDTH}px`,
      height: `${BOX_HEIGHT}px`,
    });
    return element;
  };
  const width = (Math.max(0, ...all.map(({ column }) => column)) + 1) * COLUMN_WIDTH;
  const height = (Math.max(0, ...all.map(({ row }) => row)) + 1) * ROW_HEIGHT;
  const lines = fill(drawn("svg", { width, height, "aria-hidden": "true" }), ways);
  return h(
    "section",
    { class: "graph", "aria-label": "Graph of screens" },
    h("div", {}, lines, all.map(box)),
  );
}
