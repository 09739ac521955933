// The panel's page, which follows the session until that ends.

import { button, fill, h } from "../../leet-report/page/dom.js";
import { Tabs, brand, themeButton } from "../../leet-report/page/frame.js";
import { announce, errand, get, notice, pin, setPace, showInApp } from "./ask.js";
import { findingsPane, showFindings } from "./findings.js";
import { adder, showSteps, stepsPane } from "./steps.js";
import { showUntouched, untouchedPane } from "./untouched.js";
import { showPicked, showTree, widgetsPane } from "./widgets.js";

/** @import { State } from "./panel.d.ts" */

const WINDOW_WIDTH = 440;
const TITLE_BAR = 30;
/** A quick replay changes the state more often than anyone can read it. */
const BETWEEN_UPDATES = 60;

/** @type {State | undefined} */
let state;
const heading = h("h1");
const activity = h("span", { class: "badge" }, "starting");
const faults = h("div", { class: "faults" });
const pause = button("Pause", () => setPace(state?.isPaused ? "run" : "pause"));
const stepOn = button("Next step", () => setPace("step"));
const undo = button("Undo", () => {
  stepsPane.select(undefined);
  return errand("undo");
});
const pick = button("Pick a widget", () => {
  const isOn = !state?.isPicking;
  return errand({ pick: isOn }, isOn ? "Click a widget in the app." : "");
});
addEventListener("keydown", ({ key }) => {
  if (key === "Escape" && state?.isPicking) pick.click();
});
const tabs = new Tabs(
  [
    ["Steps", stepsPane.element],
    ["Findings", findingsPane.element],
    ["Widgets", widgetsPane],
    ["Untouched", untouchedPane.element],
  ],
  () => {
    pin(null);
    if (state) showPane(state);
  },
);
const content = h("main", {}, faults, tabs.panes);

/** @param {number} number */
function showFinding(number) {
  tabs.show("Findings");
  findingsPane.select(String(number))?.focus();
}

/** @param {State} now */
function showPane(now) {
  if (tabs.current === "Steps") showSteps(now, showFinding);
  else if (tabs.current === "Findings") showFindings(now);
  else if (tabs.current === "Untouched") showUntouched().catch(() => undefined);
  else showTree(now.editableFrom !== null).catch(() => undefined);
}

/** @param {State} now @param {State | undefined} before */
function update(now, before) {
  const { isRecording, isPaused, isPicking, next, culprit, picked, trouble, ruleFault } = now;
  const wasAtEnd = content.scrollHeight - content.scrollTop - content.clientHeight < 40;
  const doing = isPaused ? "paused" : isRecording ? "recording" : "replaying";
  fill(heading, now.script);
  fill(activity, doing).className = `badge ${doing}`;
  fill(pause, isPaused ? "Resume" : "Pause").classList.toggle("main", isPaused);
  const isReplaying = now.editableFrom === null;
  Object.assign(stepOn, { hidden: !isReplaying, disabled: !isPaused || next === null });
  Object.assign(pick, { ariaPressed: String(isPicking), disabled: isReplaying && !isPaused });
  undo.hidden = isReplaying;
  const unloaded = ruleFault && `The rules stay as they were: ${ruleFault}`;
  fill(
    faults,
    [trouble, unloaded].map((fault) => fault && h("pre", { class: "bad", role: "alert" }, fault)),
  );
  tabs.count("Steps", now.lines.length);
  tabs.count("Findings", now.findings.filter(({ waived }) => !waived).length);
  showPane(now);

  if (before && (now.picks !== before.picks || ruleFault !== before.ruleFault)) announce("");
  if (before && now.picks !== before.picks && picked !== null) {
    tabs.show("Widgets");
    showPicked(picked);
  } else if (
    culprit !== null &&
    now.findings[culprit] &&
    (culprit !== before?.culprit || !before.findings[culprit])
  ) {
    showFinding(culprit);
    if (now.findings[culprit].target) void showInApp({ finding: culprit });
  } else if (tabs.current === "Steps" && stepsPane.selected === undefined) {
    const taken = isReplaying
      ? [...content.querySelectorAll(".sign:not(:empty)")].at(-1)
      : undefined;
    if (taken && next !== before?.next) taken.scrollIntoView({ block: "center" });
    else if (!isReplaying && wasAtEnd) content.scrollTop = content.scrollHeight;
  }
}

async function follow() {
  const known = { after: state?.version ?? 0, findings: state?.findingsVersion ?? 0 };
  const news = await get("state", known).catch(() => undefined);
  if (!news) {
    fill(activity, "ended").className = "badge";
    return announce("The session has ended.");
  }
  const before = state;
  state = /** @type {State} */ ({ ...before, ...news });
  if (state.version !== before?.version) update(state, before);
  setTimeout(follow, BETWEEN_UPDATES);
}

// Only the panel's own window may be moved, and a tab ignores this.
if (matchMedia("(display-mode: standalone)").matches) {
  resizeTo(WINDOW_WIDTH, screen.availHeight - 2 * TITLE_BAR);
  moveTo(screen.availWidth - WINDOW_WIDTH, TITLE_BAR);
}
document.body.className = "panel";
document.body.prepend(
  h("header", { class: "top" }, brand(), heading, activity, themeButton()),
  h("div", { class: "tools" }, h("p", { class: "actions" }, pause, stepOn, undo, pick), tabs.list),
  content,
  h("footer", {}, notice, adder),
);
tabs.show("Steps");
void follow();
