// A list in groups, with the details of one row: beside the list in a wide window, else below that row.

import { button, fill, h } from "./dom.js";
import { isTyping } from "./frame.js";

/** @import { Child } from "./dom.js" */
/**
 * @typedef {object} Row
 * @property {string} key
 * @property {() => Child[]} face
 * @property {() => HTMLElement} details
 * @property {string} [stamp] changes when the row must be built anew
 * @property {() => Child} [below]
 * @property {(isOver: boolean) => void} [pointed]
 */
/** @typedef {{ key: string, heading?: Child[], rows: Row[] }} Group */

const WIDE = matchMedia("(min-width: 900px)");
const MOVES = /** @type {Record<string, number>} */ ({ ArrowDown: 1, j: 1, ArrowUp: -1, k: -1 });

export class Browser {
  /**
   * @param {string} label
   * @param {{ empty: string, page: number, fromEnd?: boolean, opensFirst?: boolean, selected?: (key?: string) => void }} options
   * `page` is how many rows of a group show at first
   */
  constructor(label, options) {
    this.label = label;
    this.options = options;
    /** @type {Group[]} */
    this.groups = [];
    /** How many rows of each group show. @type {Map<string, number>} */
    this.shown = new Map();
    /** By key and stamp, so that what has not changed keeps its focus and its input. @type {Map<string, HTMLElement>} */
    this.built = new Map();
    /** @type {string | undefined} */
    this.selected = undefined;
    this.list = h("div", { class: "list" });
    this.side = h("div", { class: "side" });
    this.element = h("div", { class: "browser" }, this.list, this.side);
    WIDE.addEventListener("change", () => this.draw());
    addEventListener("keydown", (event) => this.move(event));
  }

  /** @param {Group[]} groups */
  show(groups) {
    this.groups = groups.filter(({ rows }) => rows.length > 0);
    this.draw();
  }

  /** @param {string | undefined} key */
  select(key) {
    this.selected = key;
    this.options.selected?.(key);
    for (const { key: group, rows } of this.groups) {
      const index = rows.findIndex((row) => row.key === key);
      const needed = this.options.fromEnd ? rows.length - index : index + 1;
      if (index >= 0 && needed > this.limitOf(group)) this.shown.set(group, needed);
    }
    this.draw();
    const face = this.list.querySelector(".row[aria-expanded=true]");
    face?.scrollIntoView({ block: "nearest" });
    return face instanceof HTMLElement ? face : undefined;
  }

  /** @param {string} group */
  limitOf(group) {
    return this.shown.get(group) ?? this.options.page;
  }

  /** @param {KeyboardEvent} event */
  move(event) {
    const step = MOVES[event.key];
    const isInList = event.target instanceof Element && event.target.matches(".row");
    if (!step || isTyping(event) || event.ctrlKey || event.metaKey || event.altKey) return;
    if (!this.element.checkVisibility() || (event.key.length > 1 && !isInList)) return;
    event.preventDefault();
    const rows = this.groups.flatMap((group) => group.rows);
    const next = rows[rows.findIndex((row) => row.key === this.selected) + step];
    if (next) this.select(next.key)?.focus();
  }

  draw() {
    const rows = this.groups.flatMap((group) => group.rows);
    const first = WIDE.matches && this.options.opensFirst ? rows[0] : undefined;
    const open = rows.find((row) => row.key === this.selected) ?? first;
    if (first) this.selected = open?.key;
    const [earlier, focused] = [this.built, document.activeElement];
    this.built = new Map();
    /** @param {string} key @param {() => HTMLElement} build */
    const kept = (key, build) => {
      const element = earlier.get(key) ?? build();
      this.built.set(key, element);
      return element;
    };
    const details = open && kept(`details ${open.key} ${open.stamp}`, open.details);
    const item = (/** @type {Row} */ row) => {
      const element = kept(`row ${row.key} ${row.stamp}`, () => this.item(row));
      element.children[0].ariaExpanded = String(row === open);
      const inner = row === open && !WIDE.matches ? details : undefined;
      arrange(element, [...element.querySelectorAll(":scope > :not(.details)"), inner]);
      return element;
    };
    const sections = this.groups.map(({ key, heading, rows: all }) => {
      const limit = this.limitOf(key);
      const visible = this.options.fromEnd ? all.slice(-limit) : all.slice(0, limit);
      const list = kept(`list ${key}`, () => h("ul", { "aria-label": this.label }));
      const title =
        heading &&
        fill(
          kept(`heading ${key}`, () => h("h2")),
          heading,
        );
      const more = all.length > limit ? this.more(key, all.length - limit) : undefined;
      const parts = [arrange(list, visible.map(item)), more];
      const ordered = this.options.fromEnd ? parts.toReversed() : parts;
      return arrange(
        kept(`group ${key}`, () => h("section")),
        [title, ...ordered],
      );
    });
    const nothing = h("p", { class: "empty" }, this.options.empty);
    arrange(this.list, sections.length > 0 ? sections : [nothing]);
    arrange(this.side, [WIDE.matches ? details : undefined]);
    if (focused instanceof HTMLElement && focused.isConnected)
      focused.focus({ preventScroll: true });
  }

  /** @param {Row} row */
  item({ key, face, below, pointed }) {
    const onclick = () => {
      const closes = this.selected === key && !WIDE.matches;
      this.select(closes ? undefined : key);
    };
    const pointing = {
      onpointerenter: () => pointed?.(true),
      onpointerleave: () => pointed?.(false),
    };
    const words = face().flatMap((child) => [child, " "]);
    return h(
      "li",
      {},
      h("button", { type: "button", class: "row", onclick, ...pointing }, words),
      below?.(),
    );
  }

  /** @param {string} group @param {number} hidden */
  more(group, hidden) {
    const added = Math.min(hidden, this.options.page * 4);
    const show = () => {
      this.shown.set(group, this.limitOf(group) + added);
      this.draw();
    };
    const rest = added < hidden ? ` of ${hidden.toLocaleString("en")}` : "";
    return button(`Show ${added} more${rest}`, show, "more");
  }
}

/** Gives a parent these children, and moves none that is in its place. @param {HTMLElement} parent @param {(Element | undefined)[]} children */
function arrange(parent, children) {
  const wanted = children.filter((child) => child !== undefined);
  const staying = new Set(wanted);
  for (const old of Array.from(parent.children)) if (!staying.has(old)) old.remove();
  let next = parent.firstElementChild;
  for (const child of wanted) {
    if (child === next) next = next.nextElementSibling;
    else parent.insertBefore(child, next);
  }
  return parent;
}
