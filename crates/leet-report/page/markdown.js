// A finding as a bug report. All that the app wrote stands in code, where it cannot be markup.

/** @import { Finding, Line } from "./story.d.ts" */

/** Longer than any row of backticks in the text. @param {string} text @param {number} least */
function fenceFor(text, least) {
  const longest = (text.match(/`+/g) ?? []).reduce((most, run) => Math.max(most, run.length), 0);
  return "`".repeat(Math.max(longest + 1, least));
}

/** @param {string} text */
function inline(text) {
  const [fence, line] = [fenceFor(text, 1), text.replaceAll("\n", " ")];
  return fence.length > 1 ? `${fence} ${line} ${fence}` : `${fence}${line}${fence}`;
}

/** @param {string} text */
function block(text) {
  const fence = fenceFor(text, 3);
  return `${fence}text\n${text}\n${fence}`;
}

/** @param {Finding} finding @param {string} why @param {Line[]} steps that lead to it */
export function bugReport(finding, why, steps) {
  const { rule, severity, message, target, facts, address, repro, places } = finding;
  const given = [
    ["Severity", severity],
    ["Widget", target && inline(target)],
    ["Its values", facts.map(inline).join(", ")],
    ["Address", address && inline(address)],
    ["Seen in", places.map(({ script, lines }) => inline(`${script}:${lines}`)).join(", ")],
    ["Script that shows it", repro && inline(repro)],
  ].filter(([, value]) => value);
  const parts = [
    `## ${inline(rule)}${target ? ` on ${inline(target)}` : ""}`,
    block(message),
    why.replace(/[\\<[\]*_]/g, "\\$&"),
    given.map(([name, value]) => `- **${name}:** ${value}`).join("\n"),
    steps.length > 0 && `### Steps\n\n${block(steps.map(({ text }) => text).join("\n"))}`,
  ];
  return `${parts.filter(Boolean).join("\n\n")}\n`;
}
