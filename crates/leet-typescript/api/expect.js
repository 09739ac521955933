// Assertions, and the other ways in which a check ends.

import { Mistake, refusing } from "./strict.js";

/** @import { Matchers, Text } from "leet" */

const LONGEST_SHOWN = 200;

/** Ends a check with a verdict other than a pass. */
export class Ending {
  /** @param {"fail" | "inconclusive" | "skip"} kind @param {string} text */
  constructor(kind, text) {
    this.kind = kind;
    this.text = text;
  }
}

export const assertions = { made: 0 };

/** @returns {never} */
export function skip() {
  throw new Ending("skip", "");
}

/** @param {string} reason @returns {never} */
export function inconclusive(reason) {
  throw new Ending("inconclusive", String(reason));
}

/** @param {unknown} value */
export function show(value) {
  const isPlain =
    typeof value === "string" || (typeof value === "object" && !(value instanceof RegExp));
  const text = isPlain ? JSON.stringify(value) : String(value);
  return text.length > LONGEST_SHOWN ? `${text.slice(0, LONGEST_SHOWN)}…` : text;
}

/** @param {any} one @param {any} other @returns {boolean} */
function equal(one, other) {
  if (typeof one !== "object" || typeof other !== "object" || !one || !other)
    return one === other || Object.is(one, other);
  if (one instanceof Set || one instanceof Map)
    return one.constructor === other.constructor && equal([...one], [...other]);
  if ("toJSON" in one || one instanceof RegExp) return show(one) === show(other);
  const keys = Object.keys(one);
  const sameShape =
    Array.isArray(one) === Array.isArray(other) && keys.length === Object.keys(other).length;
  return sameShape && keys.every((key) => Object.hasOwn(other, key) && equal(one[key], other[key]));
}

/** @implements {Matchers} */
class Expectation {
  #actual;
  #what;
  #negated;

  /** @param {any} actual @param {string | undefined} what @param {boolean} negated */
  constructor(actual, what, negated) {
    this.#actual = actual;
    this.#what = what;
    this.#negated = negated;
  }

  /** @param {boolean} holds @param {string} verb @param {unknown[]} expected */
  #assert(holds, verb, ...expected) {
    assertions.made += 1;
    if (holds !== this.#negated) return;
    const wish = [this.#negated ? "not to" : "to", verb, ...expected.map(show)].join(" ");
    const actual = show(this.#actual);
    throw new Ending(
      "fail",
      this.#what
        ? `expected ${this.#what} ${wish}, but it is ${actual}`
        : `expected ${actual} ${wish}`,
    );
  }

  /** @param {string} matcher @returns {number} */
  #number(matcher) {
    if (typeof this.#actual === "number") return this.#actual;
    throw new Mistake(`${matcher} needs a number, and got ${show(this.#actual)}`);
  }

  get not() {
    return new Expectation(this.#actual, this.#what, !this.#negated);
  }
  /** @param {unknown} expected */
  toBe(expected) {
    this.#assert(this.#actual === expected || Object.is(this.#actual, expected), "be", expected);
  }
  /** @param {unknown} expected */
  toEqual(expected) {
    this.#assert(equal(this.#actual, expected), "equal", expected);
  }
  /** @param {Text} pattern */
  toMatch(pattern) {
    const text = this.#actual;
    if (typeof text !== "string") throw new Mistake(`toMatch needs text, and got ${show(text)}`);
    this.#assert(
      typeof pattern === "string" ? text.includes(pattern) : text.search(pattern) >= 0,
      "match",
      pattern,
    );
  }
  /** @param {unknown} item */
  toContain(item) {
    const all = this.#actual;
    this.#assert(
      typeof all === "string"
        ? all.includes(String(item))
        : [...all].some((each) => equal(each, item)),
      "contain",
      item,
    );
  }
  /** @param {number} length */
  toHaveLength(length) {
    this.#assert(this.#actual.length === length, "have the length", length);
  }
  toBeTruthy() {
    this.#assert(Boolean(this.#actual), "be truthy");
  }
  toBeFalsy() {
    this.#assert(!this.#actual, "be falsy");
  }
  toBeDefined() {
    this.#assert(this.#actual !== undefined, "be defined");
  }
  toBeUndefined() {
    this.#assert(this.#actual === undefined, "be undefined");
  }
  toBeNull() {
    this.#assert(this.#actual === null, "be null");
  }
  /** @param {number} limit */
  toBeGreaterThan(limit) {
    this.#assert(this.#number("toBeGreaterThan") > limit, "be above", limit);
  }
  /** @param {number} limit */
  toBeGreaterThanOrEqual(limit) {
    this.#assert(this.#number("toBeGreaterThanOrEqual") >= limit, "be at least", limit);
  }
  /** @param {number} limit */
  toBeLessThan(limit) {
    this.#assert(this.#number("toBeLessThan") < limit, "be below", limit);
  }
  /** @param {number} limit */
  toBeLessThanOrEqual(limit) {
    this.#assert(this.#number("toBeLessThanOrEqual") <= limit, "be at most", limit);
  }
  /** @param {number} expected */
  toBeCloseTo(expected, digits = 2) {
    this.#assert(
      Math.abs(this.#number("toBeCloseTo") - expected) < 10 ** -digits / 2,
      "be close to",
      expected,
    );
  }
}
Object.setPrototypeOf(Expectation.prototype, refusing("expect(…)"));

/** @param {unknown} actual @param {string} [what] */
export function expect(actual, what) {
  if (actual instanceof Promise) throw new Mistake("expect got a promise; await it first");
  return new Expectation(actual, what, false);
}
