// Talks to LEET, and tells the tester what came of it.

import { fill, h } from "../../leet-report/page/dom.js";

/** @import { Child } from "../../leet-report/page/dom.js" */

export const notice = h("p", { class: "notice", role: "status" });

/** @param {string} text @param {boolean} [isRefusal] */
export function announce(text, isRefusal = false) {
  fill(notice, text).classList.toggle("bad", isRefusal);
}

/** @param {string} path @param {Record<string, string | number>} given */
export async function get(path, given) {
  const query = new URLSearchParams(
    Object.entries(given).map(([name, value]) => [name, String(value)]),
  );
  return (await fetch(`${path}?${query}`)).json();
}

/** Gives the reason why it was refused, if it was. @param {string} path @param {unknown} body @returns {Promise<string | undefined>} */
async function post(path, body) {
  const response = await fetch(path, { method: "POST", body: JSON.stringify(body) }).catch(
    () => undefined,
  );
  if (!response) return "the session has ended";
  return response.ok ? (await response.json()).refusal : "that is more than LEET takes";
}

/** Tells whether it was done. @param {unknown} wish @param {string} [done] what to say if so */
export async function errand(wish, done = "") {
  const refusal = await post("errand", wish);
  announce(refusal ?? done, Boolean(refusal));
  return !refusal;
}

/** @param {"run" | "pause" | "step"} pace */
export function setPace(pace) {
  return post("pace", pace);
}

/** @typedef {{ finding: number } | { widget: number }} Subject */

/** What is marked in the app while the pointer is on no row. @type {Subject | null} */
let pinned = null;

/** @param {Subject | null} subject */
function markInApp(subject) {
  void post("errand", { highlight: { subject, scroll: false } });
}

/** @param {Subject | null} subject */
export function pin(subject) {
  if (subject || pinned) markInApp((pinned = subject));
}

/** @param {Subject} subject */
export function pointing(subject) {
  return (/** @type {boolean} */ isOver) => markInApp(isOver ? subject : pinned);
}

/** @param {Subject} subject */
export function showInApp(subject) {
  return errand({ highlight: { subject, scroll: true } });
}

/** @param {number} number */
export async function served(number) {
  return `screenshot?number=${number}`;
}

/** @param {string} label @param {() => unknown} submitted @param {(Child | Child[])[]} content */
export function form(label, submitted, ...content) {
  const onsubmit = (/** @type {Event} */ event) => {
    event.preventDefault();
    submitted();
  };
  return h("form", { "aria-label": label, onsubmit }, ...content);
}

/** @param {string} label @param {string} [placeholder] */
export function field(label, placeholder = label) {
  return h("input", { "aria-label": label, placeholder, autocomplete: "off", spellcheck: "false" });
}

/** @param {string} label */
export function submit(label) {
  return h("button", { class: "main" }, label);
}
