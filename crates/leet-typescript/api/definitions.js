// Collects what rule files define. Their conditions go to Rust as data, and their functions stay here.

import { encode } from "./snapshot.js";
import { Mistake, checkKeys } from "./strict.js";

/** @import * as leet from "leet" */

const RULE_DATA = ["id", "severity", "why", "each", "when", "after", "appears", "within", "never"];
const RULE_FUNCTIONS = ["state", "check", "act", "undo"];

/** @type {leet.Rule<any>[]} */
export const rules = [];
/** @type {Map<string, leet.Component>} */
export const components = new Map();
/** Each definition as JSON, with the stack that tells where it stands. @type {string[]} */
export const definitions = [];

/** @param {string} kind @param {object} data */
function define(kind, data) {
  definitions.push(encode({ kind, data, stack: new Error().stack ?? "" }));
}

/** @param {object} owner @param {string[]} keys */
function functionsOf(owner, keys) {
  const given = keys.filter((key) => key in owner);
  const other = given.find((key) => typeof Reflect.get(owner, key) !== "function");
  if (other) throw new Mistake(`\`${other}\` must be a function`, other);
  return given;
}

/** @template State @param {leet.Rule<State>} definition */
export function rule(definition) {
  checkKeys("a rule", definition, [...RULE_DATA, ...RULE_FUNCTIONS, "control"]);
  const functions = functionsOf(definition, RULE_FUNCTIONS);
  if (definition.control !== undefined) {
    checkKeys("`control`", definition.control, ["act", "check"]);
    if (functionsOf(definition.control, ["act", "check"]).length < 2) {
      throw new Mistake("`control` needs `act` and `check`", "control");
    }
    functions.push("control");
  }
  const data = Object.entries(definition).filter(([key]) => RULE_DATA.includes(key));
  define("rule", { ...Object.fromEntries(data), functions });
  rules.push(definition);
  return definition;
}

/** @param {leet.Heuristic} definition */
export function heuristic(definition) {
  define("heuristic", definition);
}

/** @param {leet.Component} definition */
export function component(definition) {
  checkKeys("a component", definition, ["like", "match", "set"]);
  if (functionsOf(definition, ["set"]).length === 0) throw new Mistake("a component needs `set`");
  define("component", { like: definition.like, match: definition.match });
  components.set(definition.like, definition);
}
