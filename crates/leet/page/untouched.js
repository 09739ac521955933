// What the session has left out so far.

import { Browser } from "../../leet-report/page/browser.js";
import { h } from "../../leet-report/page/dom.js";
import { screenRow } from "../../leet-report/page/screens.js";
import { get, pointing } from "./ask.js";
import { cardOf } from "./widgets.js";

/** @import { Untouched } from "./panel.d.ts" */

export const untouchedPane = new Browser("Untouched", {
  empty: "Nothing has been seen yet.",
  page: 30,
});

export async function showUntouched() {
  /** @type {Untouched} */
  const { screen, here, screens } = await get("untouched", {});
  const controls = here.map(({ handle, name }) => ({
    key: String(handle),
    face: () => [h("code", { class: "words" }, name)],
    details: () => cardOf(handle),
    pointed: pointing({ widget: handle }),
  }));
  const heading = (/** @type {string} */ words, /** @type {number} */ count) => [
    h("span", { class: "name" }, words),
    " ",
    h("span", { class: "count" }, count),
  ];
  untouchedPane.show([
    { key: "here", heading: heading(`Not yet used on ${screen}`, controls.length), rows: controls },
    {
      key: "screens",
      heading: heading("Controls used on each screen", screens.length),
      rows: screens.map(screenRow),
    },
  ]);
}
