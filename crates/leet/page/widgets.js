// The widget tree, and what can be made of one widget.

import { Browser } from "../../leet-report/page/browser.js";
import { button, code, copyButton, factList, fill, h, part } from "../../leet-report/page/dom.js";
import { searchBox } from "../../leet-report/page/frame.js";
import { errand, field, form, get, pin, pointing, showInApp, submit } from "./ask.js";

/** @import { Card, Tree } from "./panel.d.ts" */

const DEEPEST_INDENT = 12;
const treeList = new Browser("Widgets", {
  empty: "No such widgets.",
  page: 200,
  selected: (key) => pin(key ? { widget: Number(key) } : null),
});
const pickedCard = h("div", { class: "picked" });
const treeEnd = h("p", { class: "aside", hidden: true }, "There are more, which the filter finds.");
let filter = "";
let takesSteps = false;

export const widgetsPane = h(
  "div",
  { class: "widgets" },
  pickedCard,
  searchBox("Filter widgets", (words) => {
    filter = words.join(" ");
    void showTree(takesSteps);
  }),
  treeList.element,
  treeEnd,
);

/** @param {boolean} isEditable whether the script is */
export async function showTree(isEditable) {
  takesSteps = isEditable;
  const asked = filter;
  /** @type {Tree} */
  const { rows, isWhole } = await get("tree", { filter });
  if (asked !== filter) return;
  const row = (/** @type {Tree["rows"][number]} */ { handle, depth, caption, facts }) => {
    const face = () => {
      const words = h(
        "code",
        { class: "words" },
        caption,
        facts && h("span", { class: "aside" }, `  ${facts}`),
      );
      words.style.paddingInlineStart = `${Math.min(depth, DEEPEST_INDENT) * 12}px`;
      return [words];
    };
    const stamp = [depth, caption, facts].join();
    return {
      key: String(handle),
      stamp,
      face,
      details: () => cardOf(handle),
      pointed: pointing({ widget: handle }),
    };
  };
  treeEnd.hidden = isWhole;
  treeList.show([{ key: "tree", rows: rows.map(row) }]);
}

/** @param {number} handle */
export function showPicked(handle) {
  const heading = h(
    "h2",
    {},
    "Picked",
    button("Close", () => fill(pickedCard), "link"),
  );
  fill(pickedCard, heading, cardOf(handle)).scrollIntoView({ block: "start" });
  treeList.select(undefined);
  pin({ widget: handle });
}

/** @param {number} handle */
export function cardOf(handle) {
  const details = h("article", { class: "details", "aria-label": "Widget" });
  void get("widget", { handle }).then((/** @type {Card | null} */ card) => {
    if (!card) return fill(details, h("p", { class: "aside" }, "This widget is gone."));
    const { target, facts, attributes, expects, rule } = card;
    const draft = h("div");
    const actions = [
      button("Start a rule", () => fill(draft, ruleDraft(rule)).querySelector("textarea")?.focus()),
      button("Show in the app", () => showInApp({ widget: card.handle })),
      copyButton("Copy target", () => target),
    ];
    return fill(
      details,
      factList([
        ["Target", code(target)],
        ["Its values", facts.join(", ")],
        ...Object.entries(attributes),
      ]),
      part("What holds now", h("ul", { class: "offers" }, expects.map(offer))),
      h("div", {}, h("p", { class: "actions" }, actions), draft),
    );
  });
  return details;
}

/** @param {string} text */
function offer(text) {
  const add = button("Add", () => errand({ append: text }, "Added at the end of the script."));
  add.ariaLabel = `Add ${text}`;
  return h("li", {}, code(text), takesSteps ? add : copyButton("Copy", () => text));
}

/** @param {Card["rule"]} rule */
function ruleDraft(rule) {
  const name = Object.assign(field("File name"), { value: rule.name });
  const source = h(
    "textarea",
    { "aria-label": "Rule", spellcheck: "false", wrap: "off" },
    rule.source,
  );
  const save = () =>
    errand(
      { "save-rule": { name: name.value, source: source.value } },
      `${name.value}.ts is saved, and applies to the steps so far too.`,
    );
  return form("New rule", save, source, name, submit("Save rule"));
}
