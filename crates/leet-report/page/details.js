// The rows and details of findings and steps.

import {
  badge,
  button,
  code,
  copyButton,
  counted,
  duration,
  factList,
  fill,
  h,
  part,
} from "./dom.js";
import { bugReport } from "./markdown.js";
import { screenshot } from "./screenshot.js";

/** @import { Group, Row } from "./browser.js" */
/** @import { Child } from "./dom.js" */
/** @import { Album, Change, Finding, Line, Said, Step } from "./story.d.ts" */

const SEVERITIES = ["fatal", "error", "warning"];
const STEPS_AT_FIRST = 8;
const SIGNS = { done: "✓", healed: "~", skipped: "–", failed: "✕", broken: "✕" };
const CHANGE_SIGNS = { added: "+", removed: "−", changed: "~" };

/**
 * By rule, the gravest first and what is accepted last. A rule has one finding for each widget.
 * @param {[Finding, Row][]} findings @returns {Group[]}
 */
export function byRule(findings) {
  /** @type {Map<string, { rank: number, kind: string, rule: string, rows: Row[] }>} */
  const groups = new Map();
  for (const [{ rule, severity, waived, inBaseline }, row] of findings) {
    const kind = inBaseline ? "baseline" : waived ? "waived" : severity;
    const rank = waived ? SEVERITIES.length : SEVERITIES.indexOf(severity);
    const group = groups.get(`${kind} ${rule}`) ?? { rank, kind, rule, rows: [] };
    groups.set(`${kind} ${rule}`, group);
    group.rows.push(row);
  }
  const ranked = [...groups].toSorted(([, one], [, other]) => one.rank - other.rank);
  return ranked.map(([key, { kind, rule, rows }]) => {
    const name = h("span", { class: "name" }, rule);
    const count = h("span", { class: "count" }, rows.length.toLocaleString("en"));
    return { key, rows, heading: [badge(kind), " ", name, " ", count] };
  });
}

/** @param {Finding} finding */
export function findingFace({ message, places: [{ line }] }) {
  return [h("span", { class: "words" }, message), h("span", { class: "aside" }, `line ${line}`)];
}

/**
 * @param {Finding} finding
 * @param {{ why: string, album: Album, steps: () => Line[], actions: Child[], extra?: Child }} context
 */
export function findingDetails(finding, { why, album, steps, actions, extra }) {
  const { rule, severity, message, target, facts, address, repro, waived, places } = finding;
  const own = finding.reproSteps.map((text, index) => ({ line: index + 1, text, outcome: null }));
  const leading = own.length > 0 ? own : steps().filter(({ line }) => line <= places[0].line);
  const copy = copyButton("Copy as Markdown", () => bugReport(finding, why, leading));
  const seen = places.slice(0, 20).map(({ script, lines }) => `${script}:${lines}`);
  if (places.length > seen.length)
    seen.push(`${counted(places.length - seen.length, "other script")}`);
  return h(
    "article",
    { class: "details", "aria-label": "Finding" },
    h("header", {}, h("p", {}, badge(severity), " ", code(rule)), h("h3", {}, message)),
    why && h("p", { class: "why" }, why),
    h("p", { class: "actions" }, copy, actions),
    extra,
    screenshot(album, finding.screenshot, finding.box),
    factList([
      ["Widget", code(target)],
      ["Its values", facts.join(", ")],
      ["Address", code(address)],
      ["Seen in", seen.join(", ")],
      ["Script that shows it", code(repro)],
      ["Accepted", waived],
    ]),
    part("Steps that lead here", leading.length > 0 && stepList(leading)),
  );
}

/** @param {Line[]} steps */
function stepList(steps) {
  const list = h("ol", { class: "script" });
  const show = (/** @type {Line[]} */ some) =>
    fill(
      list,
      some.map((step) => h("li", {}, stepFace(step))),
    );
  show(steps.slice(-STEPS_AT_FIRST));
  const earlier = button(
    `Show ${counted(steps.length - STEPS_AT_FIRST, "earlier step")}`,
    () => {
      show(steps);
      earlier.remove();
    },
    "more",
  );
  return h("div", {}, steps.length > STEPS_AT_FIRST && earlier, list);
}

/** @param {Line} step */
export function stepFace({ line, text, outcome }) {
  const [, verb, rest] = /^([\w-]*)(.*)$/s.exec(text) ?? [];
  const sign = { class: `sign ${outcome}`, title: outcome ?? undefined, "aria-hidden": "true" };
  const isRemark = !verb || verb === "note";
  return [
    h("span", { class: "line", "aria-hidden": "true" }, line),
    h("span", sign, outcome && SIGNS[outcome]),
    h("code", { class: isRemark ? "words remark" : "words" }, verb && h("b", {}, verb), rest),
    outcome && outcome !== "done" && badge(outcome),
  ];
}

/** @param {Step} step @param {Album} album @param {Child} [findings] */
export function stepParts({ ms, busy, healed, scene }, album, findings) {
  const { listed, unlisted } = scene.changes;
  const rest = (/** @type {number} */ number, /** @type {string} */ noun) =>
    number > 0 && h("p", { class: "aside" }, `${counted(number, noun)} not listed`);
  const changes = listed.length > 0 && h("ul", { class: "log" }, listed.map(changeItem));
  return [
    screenshot(album, scene.screenshot),
    factList([
      ["Address", code(scene.address)],
      ["Took", duration(ms)],
      ["Healed to", code(healed?.target)],
      ["Because", healed?.reason],
      ["Still busy", busy?.join(", ")],
    ]),
    part("New findings", findings),
    part(
      "What changed",
      changes || h("p", { class: "aside" }, "Nothing"),
      rest(unlisted, "more change"),
    ),
    part("Console", saidList(scene.console), rest(scene.unlisted[0], "more message")),
    part("Requests", saidList(scene.requests), rest(scene.unlisted[1], "minor request")),
  ];
}

/** @param {Change} change */
function changeItem({ kind, widget, between: [was, now] = ["", ""] }) {
  const sign = h("span", { class: `label ${kind}`, title: kind }, CHANGE_SIGNS[kind]);
  const difference = [was && h("del", {}, was), now && h("ins", {}, now)].flatMap(
    (each) => each && [" ", each],
  );
  return h("li", {}, sign, h("code", {}, widget, difference));
}

/** @param {Said[]} said */
function saidList(said) {
  const item = (/** @type {Said} */ { label, text, level }) =>
    h("li", {}, h("span", { class: `label ${level}` }, label), h("code", {}, text));
  return said.length > 0 && h("ul", { class: "log" }, said.map(item));
}

/** Findings that lead to their details. @param {[Finding, () => void][]} findings @param {number} most */
export function findingLinks(findings, most) {
  const link = (/** @type {[Finding, () => void]} */ [{ severity, message }, onclick]) =>
    h(
      "button",
      { type: "button", onclick },
      badge(severity),
      " ",
      h("span", { class: "words" }, message),
    );
  const rest =
    findings.length > most && h("p", { class: "aside" }, `and ${findings.length - most} more`);
  return (
    findings.length > 0 && h("div", { class: "links" }, findings.slice(0, most).map(link), rest)
  );
}
