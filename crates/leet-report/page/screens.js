// The controls that were seen and used on each screen.

import { code, h, part } from "./dom.js";

/** @import { Row } from "./browser.js" */
/** @import { Screen } from "./story.d.ts" */

/** @param {number} done @param {number} all @param {string} [words] */
export function gauge(done, all, words = `${done} of ${all}`) {
  const bar = h("span", { class: "gauge", "aria-hidden": "true" });
  bar.style.setProperty("--share", `${all > 0 ? (100 * done) / all : 100}%`);
  return [h("span", { class: "aside" }, words), bar];
}

/** @param {Screen} screen */
export function usedOn({ controls }) {
  return controls.filter(({ uses }) => uses > 0).length;
}

/** @param {Screen} screen @returns {Row} */
export function screenRow(screen) {
  const { name, controls } = screen;
  const listed = (/** @type {boolean} */ areUsed) => {
    const items = controls
      .filter(({ uses }) => uses > 0 === areUsed)
      .map(({ name: own, leadsTo }) =>
        h(
          "li",
          {},
          code(own),
          leadsTo && !own.endsWith(leadsTo) && h("span", { class: "aside" }, `→ ${leadsTo}`),
        ),
      );
    return items.length > 0 && h("ul", { class: "log" }, items);
  };
  const details = () =>
    h(
      "article",
      { class: "details", "aria-label": "Screen" },
      h("header", {}, h("h3", {}, code(name))),
      part("Not used", listed(false)),
      part("Used", listed(true)),
    );
  const face = () => [
    h("code", { class: "words" }, name),
    ...gauge(usedOn(screen), controls.length),
  ];
  return { key: name, stamp: `${usedOn(screen)} ${controls.length}`, face, details };
}
