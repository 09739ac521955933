// Snapshots and widgets. They live in Rust, and each property is fetched when it is first read.

import { inconclusive } from "./expect.js";
import { Mistake, refusing, strict } from "./strict.js";

/** @import * as leet from "leet" */
/** Answers one question, in JSON, about one snapshot. @typedef {(question: string) => string} Reader */

/** JSON in which patterns and widgets survive. @param {unknown} value */
export function encode(value) {
  return JSON.stringify(value, function (key, converted) {
    const original = this[key];
    if (original === undefined && !Array.isArray(this))
      throw new Mistake(`\`${key}\` is undefined`, key);
    if (typeof original === "function")
      throw new Mistake(`\`${key}\` is a function, and conditions are data`, key);
    if (original instanceof RegExp) return { regex: original.source, flags: original.flags };
    return original instanceof Widget ? { handle: handleOf(original) } : converted;
  }).toWellFormed();
}

/** @param {Reader} read @param {object} question */
export function ask(read, question) {
  const { answer, mistake } = JSON.parse(read(encode(question)));
  if (mistake) throw new Mistake(mistake.message, mistake.word, mistake.known);
  return answer;
}

/** @type {(widget: Widget) => number} */
let handleOf;

/** @implements {leet.Search} */
class Search {
  #read;
  #within;

  /** @param {Reader} read @param {number | null} within */
  constructor(read, within) {
    this.#read = read;
    this.#within = within;
  }

  /** @param {leet.Query} query @param {"all" | "one" | "count"} want */
  #search(query, want) {
    return ask(this.#read, { search: { query, want, within: this.#within } });
  }
  /** @param {leet.Query} query @returns {Widget} */
  get(query) {
    return new Widget(this.#read, this.#search(query, "one"));
  }
  /** @param {leet.Query} query @returns {Widget | undefined} */
  find(query) {
    const [first] = this.#search(query, "all");
    return first === undefined ? undefined : new Widget(this.#read, first);
  }
  /** @param {leet.Query} query @returns {Widget[]} */
  all(query) {
    return this.#search(query, "all").map(
      (/** @type {number} */ handle) => new Widget(this.#read, handle),
    );
  }
  /** @param {leet.Query} query @returns {number} */
  count(query) {
    return this.#search(query, "count");
  }
}
Object.setPrototypeOf(Search.prototype, refusing("a widget or snapshot"));

/** @implements {leet.Ui} */
export class Ui extends Search {
  #read;

  /** @param {Reader} read */
  constructor(read) {
    super(read, null);
    this.#read = read;
  }
  /** @returns {string} */
  get address() {
    return ask(this.#read, { window: "address" });
  }
  /** @returns {string} */
  get title() {
    return ask(this.#read, { window: "title" });
  }
}

/** @implements {leet.Widget} */
export class Widget extends Search {
  #read;
  #handle;

  static {
    handleOf = (widget) => widget.#handle;
  }

  /** @param {Reader} read @param {number} handle */
  constructor(read, handle) {
    super(read, handle);
    this.#read = read;
    this.#handle = handle;
  }

  /** @param {string} name */
  #property(name) {
    return JSON.parse(this.#read(`{"property":[${this.#handle},"${name}"]}`)).answer;
  }
  /** @param {string} name */
  #known(name) {
    return (
      this.#property(name) ??
      inconclusive(`the platform does not tell the ${name} of ${this.target}`)
    );
  }

  /** @returns {string} */
  get role() {
    return this.#property("role");
  }
  /** @returns {string} */
  get name() {
    return this.#known("name");
  }
  /** @returns {string | null} */
  get id() {
    return this.#property("id");
  }
  /** @returns {string} */
  get text() {
    return this.#property("text");
  }
  /** @returns {string} */
  get value() {
    return this.#known("value");
  }
  /** @returns {leet.Bounds} */
  get bounds() {
    const [x, y, width, height] = this.#known("bounds");
    return strict("bounds", { x, y, width, height });
  }
  /** @returns {Record<string, string>} */
  get attributes() {
    return this.#property("attributes");
  }
  /** @returns {string[]} */
  get patterns() {
    return this.#property("patterns");
  }
  /** @returns {leet.Range} */
  get range() {
    const [min, max] = ["min", "max"].map((name) => Number(this.#known(name)));
    return strict("a range", { value: this.#known("number"), min, max });
  }
  /** @returns {leet.Scroll} */
  get scroll() {
    const [{ x, y }, farthest] = this.#known("scroll");
    return strict("a scroll position", { x, y, maxX: farthest.x, maxY: farthest.y });
  }
  /** @returns {string} */
  get selection() {
    return this.#known("selection");
  }
  /** @returns {leet.Grid} */
  get grid() {
    const [rows, columns] = ["rows", "columns"].map((name) => Number(this.#known(name)));
    return strict("a grid", { rows, columns, headers: this.#property("headers") });
  }
  get row() {
    return Number(this.#known("row"));
  }
  get column() {
    return Number(this.#known("column"));
  }
  /** @returns {string} */
  get header() {
    return this.#known("header");
  }
  /** @returns {string} */
  get dock() {
    return this.#known("dock");
  }
  /** @returns {string} */
  get view() {
    return this.#known("view");
  }
  /** @param {string | number} column @returns {Widget[]} */
  cells(column) {
    const rows = this.role === "row" ? [this] : this.#widgets("rowList");
    return rows
      .flatMap((row) => row.#widgets("cellList"))
      .filter((cell) => cell.role !== "columnheader")
      .filter(
        (cell) => cell.#property(typeof column === "number" ? "column" : "header") === `${column}`,
      );
  }
  /** @param {string} name @returns {Widget[]} */
  #widgets(name) {
    return this.#property(name).map(
      (/** @type {number} */ handle) => new Widget(this.#read, handle),
    );
  }
  get rendered() {
    return Boolean(this.#property("RENDERED"));
  }
  get enabled() {
    return Boolean(this.#property("ENABLED"));
  }
  get checked() {
    return Boolean(this.#property("CHECKED"));
  }
  get selected() {
    return Boolean(this.#property("SELECTED"));
  }
  get expanded() {
    return Boolean(this.#property("EXPANDED"));
  }
  get pressed() {
    return Boolean(this.#property("PRESSED"));
  }
  get focused() {
    return Boolean(this.#property("FOCUSED"));
  }
  get required() {
    return Boolean(this.#property("REQUIRED"));
  }
  get invalid() {
    return Boolean(this.#property("INVALID"));
  }
  get readonly() {
    return Boolean(this.#property("READONLY"));
  }
  get editable() {
    return Boolean(this.#property("EDITABLE"));
  }
  get offscreen() {
    this.#known("bounds");
    return Boolean(this.#property("OFFSCREEN"));
  }
  /** @returns {Widget | null} */
  get parent() {
    const handle = this.#property("parent");
    return handle === null ? null : new Widget(this.#read, handle);
  }
  /** @returns {Widget[]} */
  get children() {
    return this.#widgets("children");
  }
  /** @returns {string} */
  get target() {
    return this.#property("target");
  }
  toJSON() {
    return this.target;
  }
  toString() {
    return this.target;
  }
}
