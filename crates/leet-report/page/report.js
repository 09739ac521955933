// The report's page.

import { Browser } from "./browser.js";
import {
  byRule,
  findingDetails,
  findingFace,
  findingLinks,
  stepFace,
  stepParts,
} from "./details.js";
import { badge, button, code, counted, duration, fill, h } from "./dom.js";
import { Tabs, brand, hasAll, searchBox, themeButton } from "./frame.js";
import { fileRow } from "./code.js";
import { graph } from "./graph.js";
import { screenRow } from "./screens.js";
import { outcomeOf, summary } from "./summary.js";

/** @import { Row } from "./browser.js" */
/** @import { Finding, Rule, Step, Story } from "./story.d.ts" */

/** @type {Story} */
const story = JSON.parse(document.getElementById("story")?.textContent ?? "");
const rulesById = new Map(story.rules.map((rule) => [rule.id, rule]));
const isLoaded = new Promise((resolve) => addEventListener("DOMContentLoaded", resolve));
/** By session and line, the findings that first showed there, with their numbers. @type {Map<string, [Finding, number][]>} */
const foundAt = new Map();
for (const [number, finding] of story.findings.entries()) {
  for (const { session, line } of finding.waived ? [] : finding.places) {
    const key = `${session}:${line}`;
    if (!foundAt.get(key)?.push([finding, number])) foundAt.set(key, [[finding, number]]);
  }
}

/** @type {string[]} */
let sought = [];
const findingList = new Browser("Findings", { empty: "No findings.", page: 10, opensFirst: true });
const stepsPage = story.sessions.length > 5 ? 20 : 200;
const timeline = new Browser("Steps", { empty: "No steps.", page: stepsPage, opensFirst: true });
const screenList = new Browser("Screens", { empty: "No screens.", page: 100, opensFirst: true });
const fileList = new Browser("Files", { empty: "No files.", page: 100, opensFirst: true });
const screensPane = h("div", {}, screenList.element);
/** @type {[string, HTMLElement][]} */
const codePane = story.files.length > 0 ? [["Code", fileList.element]] : [];
const ruleTable = h("div", { class: "rules" });
const search = searchBox("Search", (words) => {
  sought = words;
  refresh();
});
const tabs = new Tabs(
  [
    ["Findings", findingList.element],
    ["Timeline", timeline.element],
    ["Screens", screensPane],
    ...codePane,
    ["Rules", ruleTable],
  ],
  refresh,
);

/** @param {number} number */
async function embedded(number) {
  await isLoaded;
  const jpeg = document.getElementById(`screenshot-${number}`)?.textContent;
  return jpeg ? `data:image/jpeg;base64,${jpeg}` : undefined;
}

/** @param {string} tab @param {Browser} list @param {string} key */
function goTo(tab, list, key) {
  [search.value, sought] = ["", []];
  tabs.show(tab);
  list.select(key)?.focus();
}

/** To the last step at or above a line. @param {number} session @param {number} line */
function showStep(session, line) {
  const { steps } = story.sessions[session];
  const step = steps.findLast((each) => each.line <= line) ?? steps.at(0);
  goTo("Timeline", timeline, `${session}:${step?.line}`);
}

/** @param {Finding} finding @param {number} number @returns {[Finding, Row]} */
function findingRow(finding, number) {
  const details = () => {
    const [{ session, line }] = finding.places;
    const { steps } = story.sessions[session];
    return findingDetails(finding, {
      why: rulesById.get(finding.rule)?.why ?? "",
      album: embedded,
      steps: () => steps,

      actions: [button("Show in the timeline", () => showStep(session, line))],
    });
  };
  return [finding, { key: String(number), face: () => findingFace(finding), details }];
}

/** @param {Step} step @param {number} session @returns {Row} */
function stepRow(step, session) {
  const key = `${session}:${step.line}`;
  const found = foundAt.get(key) ?? [];
  const { steps, problems, notes } = story.sessions[session];
  const face = () => {
    const isGrave = found.some(([{ severity }]) => severity !== "warning");
    const count =
      found.length > 0 && badge(isGrave ? "error" : "warning", counted(found.length, "finding"));
    return [...stepFace(step), count, h("span", { class: "aside" }, duration(step.ms))];
  };
  const details = () => {
    /** @type {[Finding, () => void][]} */
    const links = found.map(([finding, number]) => [
      finding,
      () => goTo("Findings", findingList, String(number)),
    ]);
    const ending = step === steps.at(-1) ? problems : [];
    return h(
      "article",
      { class: "details", "aria-label": "Step" },
      h("header", {}, h("h3", {}, code(step.text))),
      ending.map((problem) => h("pre", { class: "bad" }, problem)),
      stepParts(step, embedded, findingLinks(links, 20)),
    );
  };
  // A note that was written during a recording is no step that was taken.
  const below = () => {
    const end = steps[steps.indexOf(step) + 1]?.line ?? Infinity;
    const isOwn = (/** @type {number} */ line) =>
      line < end && line >= step.line + Number(step.text.startsWith("note"));
    const own = notes.filter(({ line }) => isOwn(line));
    return (
      own.length > 0 &&
      h(
        "p",
        { class: "note" },
        own.map(({ text }) => h("q", {}, text)),
      )
    );
  };
  return { key, face, details, below };
}

/** @param {Rule[]} rules */
function tableOf(rules) {
  const figure = (/** @type {number} */ number) =>
    h("td", { class: number > 0 ? "figure" : "figure aside" }, number.toLocaleString("en"));
  const row = (/** @type {Rule} */ { id, severity, why, applied, failed, inconclusive }) =>
    h(
      "tr",
      {},
      h("th", { scope: "row" }, code(id), " ", badge(severity), h("p", { class: "aside" }, why)),
      [applied, failed, inconclusive].map(figure),
    );
  const headers = ["Rule", "Applied", "Failed", "Inconclusive"].map((name, index) =>
    h("th", { scope: "col", class: index > 0 && "figure" }, name),
  );
  const ranked = rules.toSorted(
    (one, other) => other.failed - one.failed || other.applied - one.applied,
  );
  const caption = h("caption", {}, "Counted once for each widget or event at each step.");
  return h(
    "table",
    {},
    caption,
    h("thead", {}, h("tr", {}, headers)),
    h("tbody", {}, ranked.map(row)),
  );
}

function refresh() {
  const findings = story.findings
    .map(findingRow)
    .filter(([{ rule, message, severity, address, places }]) =>
      hasAll(sought, rule, message, severity, address, ...places.map(({ script }) => script)),
    );
  const sessions = story.sessions.map(({ script, outcome, steps }, session) => {
    const isSought = (/** @type {Step} */ { text, outcome: own, scene }) =>
      sought.length === 0 ||
      hasAll(
        sought,
        script,
        text,
        own,
        ...[...scene.console, ...scene.requests].map((said) => `${said.label} ${said.text}`),
      );
    const heading =
      story.sessions.length > 1
        ? [badge(outcome), " ", h("span", { class: "name" }, script)]
        : undefined;
    return {
      key: String(session),
      heading,
      rows: steps.filter(isSought).map((step) => stepRow(step, session)),
    };
  });
  const rules = story.rules.filter(({ id, why, pack }) => hasAll(sought, id, why, pack));
  tabs.count("Findings", findings.filter(([{ waived }]) => !waived).length);
  findingList.options.empty =
    story.findings.length > 0 ? "No finding has those words." : "No findings.";
  tabs.count(
    "Timeline",
    sessions.reduce((sum, { rows }) => sum + rows.length, 0),
  );
  tabs.count("Rules", rules.length);
  const screens = story.screens.filter(({ name, controls }) =>
    hasAll(sought, name, ...controls.map((each) => each.name)),
  );
  const files = story.files.filter(({ path }) => hasAll(sought, path));
  tabs.count("Screens", screens.length);
  if (codePane.length > 0) tabs.count("Code", files.length);
  if (tabs.current === "Screens") {
    if (screensPane.children.length === 1)
      screensPane.prepend(graph(story.screens, (name) => goTo("Screens", screenList, name)));
    screenList.show([{ key: "screens", rows: screens.map(screenRow) }]);
  } else if (tabs.current === "Code") fileList.show([{ key: "files", rows: files.map(fileRow) }]);
  else if (tabs.current === "Findings") findingList.show(byRule(findings));
  else if (tabs.current === "Timeline") timeline.show(sessions);
  else fill(ruleTable, tableOf(rules));
}

const subject =
  story.sessions.length === 1
    ? story.sessions[0].script
    : counted(story.sessions.length, "session");
document.title = `${subject} ${outcomeOf(story)} · LEET`;
document.body.prepend(
  h(
    "header",
    { class: "top" },
    brand(),
    h("h1", {}, subject),
    badge(outcomeOf(story)),
    themeButton(),
  ),
  h(
    "main",
    { class: "report" },
    summary(story, showStep),
    h("div", { class: "bar" }, tabs.list, search),
    tabs.panes,
  ),
);
tabs.show(story.findings.length > 0 ? "Findings" : "Timeline");
