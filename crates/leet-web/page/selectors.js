// Finds elements by the selectors of other tools, for scripts that were imported.

import { elementOf, flush } from "./changes.js";
import { serialOf } from "./nodes.js";
import { shadowOf } from "./shadows.js";

/** @typedef {Document | Element | ShadowRoot} Scope */

/** Between the parts of a selector, each of which is looked for in the last or in its shadow root. */
const CHAIN = " >>>> ";
const ARIA_ATTRIBUTE = /\[\s*(\w+)\s*=\s*(["'])(.*?)\2\s*\]/g;
const UNREAD = new Set(["head", "script", "style"]);

const collapse = (/** @type {string} */ text) => text.replace(/\s+/g, " ").trim();

/** The scope, and each shadow root below it. @param {Scope} scope @returns {Scope[]} */
function treesOf(scope) {
  const hosts = [...(scope instanceof Element ? [scope] : []), ...scope.querySelectorAll("*")];
  const roots = hosts.flatMap((host) => shadowOf(host) ?? []);
  return [scope, ...roots.flatMap(treesOf)];
}

/** @param {Scope} scope @param {string} css */
const pierce = (scope, css) => treesOf(scope).flatMap((tree) => [...tree.querySelectorAll(css)]);

/** @param {Scope} scope @param {string} path */
function byPath(scope, path) {
  const found = document.evaluate(path, scope, null, XPathResult.ORDERED_NODE_SNAPSHOT_TYPE);
  const nodes = Array.from({ length: found.snapshotLength }, (_, at) => found.snapshotItem(at));
  return nodes.filter((node) => node instanceof Element);
}

/** As in `Save[role="button"]`. @param {Scope} scope @param {string} selector */
function byAria(scope, selector) {
  const given = Array.from(selector.matchAll(ARIA_ATTRIBUTE), ([, key, , value]) => [key, value]);
  const { name = selector.replace(ARIA_ATTRIBUTE, ""), role } = Object.fromEntries(given);
  const fits = (/** @type {Element} */ element) =>
    (!role || element.computedRole === (role === "img" ? "image" : role)) &&
    (!name || collapse(element.computedName ?? "") === collapse(name));
  return pierce(scope, "*").filter(fits);
}

/** The innermost that hold the text. @param {Scope} scope @param {string} text */
function byText(scope, text) {
  const holds = (/** @type {Element} */ element) => {
    const isField = element instanceof HTMLInputElement && element.type !== "password";
    return (isField ? element.value : element.textContent).includes(text);
  };
  const isRead = (/** @type {Element} */ element) => !element.closest([...UNREAD].join());
  return pierce(scope, "*").filter(
    (each) => holds(each) && isRead(each) && ![...each.children].some(holds),
  );
}

/** @param {Scope} scope @param {(text: string) => boolean} fits */
const links = (scope, fits) =>
  [...scope.querySelectorAll("a")].filter((link) => fits(collapse(link.innerText)));

/** @type {Map<string, (scope: Scope, rest: string) => Element[]>} */
const KINDS = new Map([
  ["aria", byAria],
  ["pierce", pierce],
  ["text", byText],
  ["xpath", byPath],
  ["link", (scope, rest) => links(scope, (text) => text === collapse(rest))],
  ["partial-link", (scope, rest) => links(scope, (text) => text.includes(collapse(rest)))],
]);

/** @param {Scope} scope @param {string} part */
function find(scope, part) {
  const [, kind = "", rest = ""] = /^([\w-]+)\/([^]*)$/.exec(part) ?? [];
  return KINDS.get(kind)?.(scope, rest) ?? [...scope.querySelectorAll(part)];
}

/** Gives the serials, or else what is wrong with the selector. @param {number} serial @param {string} selector */
export function select(serial, selector) {
  flush();
  const within = elementOf(serial);
  if (!within) return null;
  const [first = "", ...others] = selector.split(CHAIN);
  try {
    let found = find(within === document.documentElement ? document : within, first);
    for (const part of others) found = found.flatMap((host) => find(shadowOf(host) ?? host, part));
    return { Ok: [...new Set(found)].map(serialOf) };
  } catch (error) {
    return { Err: String(error).replace(/^.*?': /, "") };
  }
}
