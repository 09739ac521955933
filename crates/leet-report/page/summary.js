// The top of the report: how the run went, and what a reader should not miss.

import { badge, button, code, counted, duration, fill, h } from "./dom.js";
import { linesOf, percent } from "./code.js";
import { usedOn } from "./screens.js";

/** @import { Child } from "./dom.js" */
/** @import { Story } from "./story.d.ts" */

const OUTCOMES = ["failed", "broken", "error", "passed"];
const ITEMS_AT_FIRST = 5;

/** That of the run, which is its gravest. @param {Story} story */
export function outcomeOf({ sessions }) {
  return OUTCOMES.find((each) => sessions.some(({ outcome }) => outcome === each)) ?? "error";
}

/** @param {Story} story @param {(session: number, line: number) => void} showStep */
export function summary({ sessions, findings, rules, fixed, notRun, screens, files }, showStep) {
  const steps = sessions.flatMap((session) => session.steps);
  const open = findings.filter(({ waived }) => !waived);
  const warnings = open.filter(({ severity }) => severity === "warning").length;
  const checks = rules.reduce((all, { applied }) => all + applied, 0);
  const known = findings.filter(({ inBaseline }) => inBaseline).length;
  const time = duration(steps.reduce((all, { ms }) => all + ms, 0));
  const sum = (/** @type {number[]} */ numbers) => numbers.reduce((all, each) => all + each, 0);
  const [run, lines] = [0, 1].map((which) => sum(files.map((file) => linesOf(file)[which])));
  const seen = sum(screens.map(({ controls }) => controls.length));
  const explored = sessions.flatMap((session) => session.explored ?? []);
  const tiles = [
    tile(open.length - warnings, "error", "", "error"),
    tile(warnings, "warning", "", "warning"),
    known > 0 && tile(known, "finding", " in the baseline"),
    tile(steps.length, "step", ` in ${time}`),
    tile(checks, "check", ` by ${counted(rules.length, "rule")}`),
    explored.length > 0 &&
      tile(
        sum(explored.map(({ states }) => states)),
        "state",
        ` explored, seed ${explored[0].seed}`,
      ),
    seen > 0 && tile(sum(screens.map(usedOn)), "control", ` used of ${seen.toLocaleString("en")}`),
    lines > 0 &&
      h("li", {}, h("strong", {}, percent(run, lines)), ` of ${counted(lines, "line")} run`),
  ];
  /** @param {number} session @param {number} line */
  const place = (session, line) =>
    button(
      `${sessions.length > 1 ? `${sessions[session].script}:` : "line "}${line}`,
      () => showStep(session, line),
      "link",
    );
  const each = (
    /** @type {(session: Story["sessions"][number], index: number) => Child[][]} */ items,
  ) => sessions.flatMap(items);
  const ranked = [...sessions.entries()].toSorted(
    ([, one], [, other]) => OUTCOMES.indexOf(one.outcome) - OUTCOMES.indexOf(other.outcome),
  );
  const scripts = ranked.map(([index, { script, outcome, steps: own }]) => [
    badge(outcome),
    own.length > 0 ? button(script, () => showStep(index, own[0].line), "link") : script,
    h("span", { class: "aside" }, counted(own.length, "step")),
  ]);
  const problems = each(({ problems: all, steps: own }, index) =>
    all.map((problem) => [
      h("pre", {}, problem),
      own.length > 0 && place(index, own[own.length - 1].line),
    ]),
  );
  const heals = each(({ steps: own }, index) =>
    own
      .filter(({ healed }) => healed)
      .map(({ line, text, healed }) => [
        h("span", {}, code(text), " used ", code(healed?.target)),
        place(index, line),
      ]),
  );
  const notes = each(({ notes: all }, index) =>
    all.map(({ line, text }) => [h("q", {}, text), place(index, line)]),
  );
  const flaky = each(({ script, outcome, attempts }) =>
    attempts
      .filter(() => outcome === "passed")
      .map(({ reason, run: saved }) => [h("span", {}, `${script}: ${reason}`), code(saved)]),
  );
  const cards = [
    card("What ended a session", problems, "bad"),
    sessions.length > 1 && card("Sessions", scripts),
    card("Flaky: passed only on a retry", flaky),
    card(
      "Not run",
      notRun.map((script) => [script]),
    ),
    card("Notes", notes),
    card("Healed steps", heals),
    card(
      "Fixed since the baseline",
      fixed.map(({ rule, message }) => [h("span", {}, message), code(rule)]),
    ),
    card(
      "Remarks",
      each(({ remarks }) => remarks.map((remark) => [remark])),
    ),
  ];
  return h(
    "section",
    { class: "summary", "aria-label": "Summary" },
    h("ul", { class: "tiles" }, tiles),
    h("div", { class: "cards" }, cards),
  );
}

/** @param {number} number @param {string} noun @param {string} rest @param {string} [look] */
function tile(number, noun, rest, look) {
  const [figure, word] = counted(number, noun).split(" ");
  return h("li", { class: number > 0 && look }, h("strong", {}, figure), ` ${word}${rest}`);
}

/** @param {string} heading @param {Child[][]} items @param {string} [look] */
function card(heading, items, look) {
  const list = h("ul");
  const show = (/** @type {Child[][]} */ some) =>
    fill(
      list,
      some.map((item) => h("li", {}, item)),
    );
  show(items.slice(0, ITEMS_AT_FIRST));
  const all = button(
    `Show all ${items.length}`,
    () => {
      show(items);
      all.remove();
    },
    "more",
  );
  return (
    items.length > 0 &&
    h("section", { class: look }, h("h2", {}, heading), list, items.length > ITEMS_AT_FIRST && all)
  );
}
