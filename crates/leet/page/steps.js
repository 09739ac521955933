// The script, which a recording lets the tester edit.

import { Browser } from "../../leet-report/page/browser.js";
import { findingLinks, stepFace, stepParts } from "../../leet-report/page/details.js";
import { badge, button, fill, h } from "../../leet-report/page/dom.js";
import { errand, field, form, get, served, submit } from "./ask.js";

/** @import { Finding, Line, Step } from "../../leet-report/page/story.d.ts" */
/** @import { State } from "./panel.d.ts" */

export const stepsPane = new Browser("Steps", {
  empty: "Steps show here as you use the app.",
  page: 300,
  fromEnd: true,
});
const addition = field("New step or note", "A step, or a note");
const addStep = submit("Add step");
let isEditable = false;

export const adder = form(
  "Additions",
  () => (isEditable ? add() : addNote()),
  addition,
  addStep,
  button("Add note", addNote),
);

/** Below the selected line, or else at the end. */
async function add() {
  const [text, below] = [addition.value, Number(stepsPane.selected)];
  if (!text.trim()) return addition.focus();
  if (!(await errand(below ? { edit: { insert: { line: below + 1, text } } } : { append: text })))
    return;
  addition.value = "";
  stepsPane.select(undefined);
}

async function addNote() {
  if (!addition.value.trim()) return addition.focus();
  const done = isEditable ? "" : "The note is in the run's report.";
  if (await errand({ note: addition.value }, done)) addition.value = "";
}

/** @param {State} state @param {(finding: number) => void} showFinding */
export function showSteps(
  { lines, findings, editableFrom, next, isPaused, findingsVersion },
  showFinding,
) {
  isEditable = editableFrom !== null;
  addStep.hidden = !isEditable;
  addition.placeholder = isEditable ? "A step, or a note" : "A note";
  /** @type {Map<number, [Finding, () => void][]>} */
  const byLine = new Map();
  for (const [number, finding] of findings.entries()) {
    if (finding.waived) continue;
    // What a desktop app shows as it starts comes before any step.
    const line = Math.max(finding.places[0].line, lines[0]?.line ?? 0);
    byLine.set(line, byLine.get(line) ?? []);
    byLine.get(line)?.push([finding, () => showFinding(number)]);
  }
  const last = lines.at(-1)?.line ?? 0;
  const rows = lines.map((step) => {
    const { line, text, outcome } = step;
    const [found, isNext] = [byLine.get(line) ?? [], isPaused && line === next];
    const range = editableFrom !== null && line >= editableFrom ? [editableFrom, last] : undefined;
    return {
      key: String(line),
      stamp: [text, outcome, isNext, line === last, found.length > 0 && findingsVersion].join(),
      face: () => [...stepFace(step), isNext && badge("next")],
      below: () => findingLinks(found, 3),
      details: () => stepDetails(step, range),
    };
  });
  // A replay has all its lines from the start, and a recording adds them at the end.
  stepsPane.options.page = Math.max(
    300,
    lines.filter(({ line }) => line >= (next ?? last) - 50).length,
  );
  stepsPane.show([{ key: "script", rows }]);
}

/** @param {Line} step @param {number[] | undefined} range the lines that may be edited */
function stepDetails({ line }, range) {
  const details = h("article", { class: "details", "aria-label": "Step" });
  void get("step", { line }).then(
    (/** @type {{ source: string | null, step: Step | null }} */ { source, step }) =>
      fill(
        details,
        range && editor(line, source ?? "", range),
        step ? stepParts(step, served) : h("p", { class: "aside" }, "This line has not been run."),
      ),
  );
  return details;
}

/** @param {number} line @param {string} source @param {number[]} range */
function editor(line, source, [first, last]) {
  const text = Object.assign(field("Step"), { value: source });
  /** @param {object} edit @param {number} [then] the line to select */
  const apply = async (edit, then) => {
    if (!(await errand({ edit }))) return;
    // A step moves past the answers to another's dialogs too.
    /** @type {State} */
    const { lines } = await get("state", { after: 0, findings: 0 });
    const distance = (/** @type {Line} */ each) => Math.abs(each.line - (then ?? 0));
    const same = lines.filter((each) => then && ("replace" in edit || each.text === source));
    const [moved] = same.toSorted((one, other) => distance(one) - distance(other));
    stepsPane.select(moved?.line.toString())?.focus();
  };
  const mover = (/** @type {string} */ label, /** @type {number} */ to) =>
    Object.assign(
      button(label, () => apply({ move: { line, to } }, to)),
      { disabled: to < first || to > last },
    );
  return [
    form(
      "Editor",
      () => apply({ replace: { line, text: text.value } }, line),
      text,
      submit("Save"),
    ),
    h(
      "p",
      { class: "actions" },
      mover("Move up", line - 1),
      mover("Move down", line + 1),
      button("Remove", () => apply({ remove: { line } })),
    ),
  ];
}
