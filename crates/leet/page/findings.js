// The findings of the session under way.

import { Browser } from "../../leet-report/page/browser.js";
import { byRule, findingDetails, findingFace } from "../../leet-report/page/details.js";
import { button, h } from "../../leet-report/page/dom.js";
import { errand, field, form, pin, pointing, served, showInApp } from "./ask.js";

/** @import { Row } from "../../leet-report/page/browser.js" */
/** @import { Finding } from "../../leet-report/page/story.d.ts" */
/** @import { State } from "./panel.d.ts" */

export const findingsPane = new Browser("Findings", {
  empty: "No findings so far.",
  page: 10,
  selected: (key) => pin(key ? { finding: Number(key) } : null),
});

/** @param {State} state */
export function showFindings({ findings, rules, lines }) {
  const rulesById = new Map(rules.map((rule) => [rule.id, rule]));
  /** @param {Finding} finding @param {number} number @returns {[Finding, Row]} */
  const row = (finding, number) => {
    const details = () =>
      findingDetails(finding, {
        why: rulesById.get(finding.rule)?.why ?? "",
        album: served,
        steps: () => lines,
        actions: [
          finding.target && button("Show in the app", () => showInApp({ finding: number })),
        ],
        extra: !finding.waived && waiver(number),
      });
    const { message, waived, screenshot, places } = finding;
    const stamp = [message, waived, screenshot, places[0].line].join();
    const face = () => findingFace(finding);
    return [
      finding,
      { key: String(number), stamp, face, details, pointed: pointing({ finding: number }) },
    ];
  };
  findingsPane.show(byRule(findings.map(row)));
}

/** @param {number} finding */
function waiver(finding) {
  const reason = field("Reason to waive it");
  const waive = () =>
    errand({ waive: { finding, reason: reason.value } }, "The waiver is in leet.toml.");
  return form("Waiver", waive, reason, h("button", {}, "Waive"));
}
