// What Rust calls: a rule's check, or its probe.

import { App, beginProbe, current, idle } from "./app.js";
import { definitions, rules } from "./definitions.js";
import { Ending, assertions, show } from "./expect.js";
import { Ui, Widget, ask } from "./snapshot.js";
import { Mistake, refusing, strict } from "./strict.js";

export { answer, nextRequest } from "./app.js";

/** @import * as leet from "leet" */
/** @import { Reader } from "./snapshot.js" */
/** @typedef {{ ui: Reader, before: Reader, facts: any }} Moment */
/** @typedef {{ kind: string, text: string }} Verdict */

/** @type {Verdict} */
const PASS = { kind: "pass", text: "" };

/** @type {Map<number, unknown>} */
const states = new Map();
/** The app as the probe found it. @type {Reader} */
let start;

export function defined() {
  return `[${definitions.join(",")}]`;
}

/** @param {number} index */
export function startSession(index) {
  states.delete(index);
}

/** @param {(text: string) => void} print */
export function giveConsole(print) {
  const log = (/** @type {unknown[]} */ ...values) =>
    print(
      values
        .map((each) => (typeof each === "string" ? each : show(each)))
        .join(" ")
        .toWellFormed(),
    );
  Object.assign(globalThis, { console: { log, info: log, warn: log, error: log, debug: log } });
}

/** @implements {leet.Context<any>} */
class Context {
  #index;
  #moment;
  #widget;

  /** @param {number} index @param {Moment} moment @param {Widget | null} widget */
  constructor(index, moment, widget) {
    this.#index = index;
    this.#moment = moment;
    this.#widget = widget;
  }
  get widget() {
    if (this.#widget) return this.#widget;
    throw new Mistake("only a rule with `each` has a `widget`", "widget");
  }
  get ui() {
    return new Ui(this.#moment.ui);
  }
  get before() {
    return new Ui(this.#moment.before);
  }
  /** @returns {leet.Step} */
  get step() {
    const { ui, before, facts } = this.#moment;
    const { requests, console, downloads } = ask(ui, { window: "events" });
    return strict("a step", {
      line: facts.line,
      action: facts.action,
      target: facts.target === null ? null : new Widget(before, facts.target),
      value: facts.value,
      requests: requests.map((/** @type {object} */ each) => strict("a request", each)),
      downloads: downloads.map((/** @type {object} */ each) => strict("a download", each)),
      console: console.map((/** @type {object} */ each) => strict("a console message", each)),
    });
  }
  get state() {
    if (!states.has(this.#index)) states.set(this.#index, rules[this.#index].state?.() ?? {});
    return states.get(this.#index);
  }
}
Object.setPrototypeOf(Context.prototype, refusing("the context"));

class Acting extends Context {
  get app() {
    return new App(false);
  }
}

/** @param {unknown} thrown @returns {Verdict} */
function verdictOf(thrown) {
  if (thrown instanceof Ending) return thrown;
  throw thrown;
}

/** @param {((context: any) => unknown) | undefined} check @param {Context} context @returns {Verdict | Promise<Verdict>} */
function judge(check, context) {
  const before = assertions.made;
  const passed = () => {
    if (assertions.made > before) return PASS;
    throw new Mistake(
      "this check asserted nothing; call `expect(…)` with a matcher, or `skip()`",
      "check",
    );
  };
  try {
    const result = check?.(context);
    return result instanceof Promise ? result.then(passed, verdictOf) : passed();
  } catch (thrown) {
    return verdictOf(thrown);
  }
}

/** @param {number} index @param {Reader} ui @param {Reader} before @param {string} json */
export async function check(index, ui, before, json) {
  const facts = JSON.parse(json);
  const moment = { ui, before, facts };
  const verdicts = [];
  for (const handle of facts.subjects) {
    const context = new Context(index, moment, handle === null ? null : new Widget(ui, handle));
    const verdict = judge(rules[index].check, context);
    verdicts.push(verdict instanceof Promise ? await verdict : verdict);
  }
  return JSON.stringify(verdicts).toWellFormed();
}

/**
 * @param {number} index @param {any} facts
 * @param {{ act?: (context: any) => unknown, check?: (context: any) => unknown }} phase
 */
async function actAndJudge(index, facts, phase) {
  const [handle] = facts.subjects;
  const context = (/** @type {typeof Context} */ Kind) =>
    new Kind(
      index,
      { ui: current, before: start, facts },
      handle === null ? null : new Widget(start, handle),
    );
  try {
    await phase.act?.(context(Acting));
    await idle();
  } catch (thrown) {
    return verdictOf(thrown);
  }
  return phase.check ? judge(phase.check, context(Context)) : PASS;
}

/** @param {number} index @param {Reader} ui @param {Reader} before @param {string} json */
export async function probe(index, ui, before, json) {
  const facts = JSON.parse(json);
  const { act, check, undo, control } = rules[index];
  beginProbe(ui);
  start = before;
  const phase = { main: { act, check }, undo: { act: undo }, control }[
    /** @type {"main"} */ (facts.phase)
  ];
  return JSON.stringify([await actAndJudge(index, facts, phase)]).toWellFormed();
}
