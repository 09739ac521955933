// On F9, changes one element as `order.json` says. Then tells the console where real input lands.

import { move } from "./move.js";
import { rename } from "./rename.js";
import { retype } from "./retype.js";
import { atPath, labelsOf } from "./elements.js";

/**
 * @typedef {{ change: "removed" | "moved" | "retyped" } | { change: "renamed", name: string }} Change
 * @typedef {Change & { path: string }} Order
 */

const LONGEST_HTML = 200;

/** @param {"changed" | "failed" | "hit" | "missed"} what @param {string} detail */
function report(what, detail) {
  console.info(`trial ${what} ${detail}`);
}

/** @param {Element} element */
function html(element) {
  return element.outerHTML.slice(0, LONGEST_HTML);
}

/** Gives the element on which the step must now act. @param {HTMLElement} element @param {Change} order */
function apply(element, order) {
  if (order.change === "retyped") return retype(element);
  if (order.change === "renamed") rename(element, order.name);
  else if (order.change === "moved") move(element);
  else for (const part of [...labelsOf(element), element]) part.remove();
  return element;
}

/** @param {HTMLElement} wanted */
function watch(wanted) {
  const faces = [wanted, ...labelsOf(wanted)];
  /** @param {Event} event */
  const judge = ({ isTrusted, target }) => {
    if (!isTrusted || !(target instanceof Element)) return;
    report(faces.some((face) => face.contains(target)) ? "hit" : "missed", html(target));
  };
  // Not `change`, which the last step's field sends when it loses the focus.
  for (const type of ["pointerdown", "keydown", "input"]) addEventListener(type, judge, true);
}

async function obey() {
  /** @type {Order} */
  const order = await (await fetch(new URL("order.json", import.meta.url))).json();
  const wanted = apply(atPath(order.path), order);
  watch(wanted);
  report("changed", html(wanted));
}

addEventListener("keydown", ({ key }) => {
  if (key === "F9") obey().catch((error) => report("failed", String(error)));
});
