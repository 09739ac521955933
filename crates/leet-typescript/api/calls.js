// What Rust calls: a rule's check, or its probe. A probe's steps wait in a queue for Rust to take them.

import { components, definitions, rules } from "./definitions.js";
import { Ending, assertions, show } from "./expect.js";
import { Ui, Widget, ask, encode } from "./snapshot.js";
import { Mistake, refusing, strict } from "./strict.js";

/** @import * as leet from "leet" */
/** @import { Reader } from "./snapshot.js" */
/** @typedef {{ ui: Reader, before: Reader, facts: any }} Moment */
/** @typedef {{ kind: string, text: string }} Verdict */

/** @type {Verdict} */
const PASS = { kind: "pass", text: "" };

/** @type {Map<number, unknown>} */
const states = new Map();
/** @type {{ json: string, resolve: (answer: any) => void }[]} */
let requests = [];
/** The app as the last step left it, and as the probe found it. @type {Reader} */
let current;
/** @type {Reader} */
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
    const { requests, console } = ask(ui, { window: "events" });
    return strict("a step", {
      line: facts.line,
      action: facts.action,
      target: facts.target === null ? null : new Widget(before, facts.target),
      value: facts.value,
      requests: requests.map((/** @type {object} */ each) => strict("a request", each)),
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

/** @implements {leet.App} */
class App {
  #maybe;

  /** @param {boolean} maybe */
  constructor(maybe) {
    this.#maybe = maybe;
  }

  /** @param {string} verb @param {leet.Target | null} target @param {unknown[]} values @returns {Promise<any>} */
  #request(verb, target, ...values) {
    if (values.includes(undefined)) throw new Mistake(`${verb} needs a value`);
    const named =
      target instanceof Widget
        ? { widget: target, described: target.target }
        : target && { query: target };
    const step = {
      verb,
      target: named,
      values: values.map(String),
      maybe: this.#maybe,
      stack: new Error().stack ?? "",
    };
    return request(encode({ step }));
  }

  get ui() {
    return new Ui(current);
  }
  get maybe() {
    return new App(true);
  }
  /** @param {string} address */
  open(address) {
    return this.#request("open", null, address);
  }
  back() {
    return this.#request("back", null);
  }
  forward() {
    return this.#request("forward", null);
  }
  reload() {
    return this.#request("reload", null);
  }
  /** @param {leet.Target} target */
  click(target) {
    return this.#request("click", target);
  }
  /** @param {leet.Target} target */
  doubleClick(target) {
    return this.#request("double-click", target);
  }
  /** @param {leet.Target} target */
  rightClick(target) {
    return this.#request("right-click", target);
  }
  /** @param {leet.Target} target */
  expand(target) {
    return this.#request("expand", target);
  }
  /** @param {leet.Target} target */
  collapse(target) {
    return this.#request("collapse", target);
  }
  /** @param {leet.Target} window @param {number} x @param {number} y */
  move(window, x, y) {
    return this.#request("move", window, x, y);
  }
  /** @param {leet.Target} window @param {number} width @param {number} height */
  resize(window, width, height) {
    return this.#request("resize", window, width, height);
  }
  /** @param {leet.Target} window */
  close(window) {
    return this.#request("close", window);
  }
  /** @param {string} name */
  switch(name) {
    return this.#request("switch", null, name);
  }
  /** @param {leet.Target} target */
  hover(target) {
    return this.#request("hover", target);
  }
  /** @param {leet.Target} target */
  invoke(target) {
    return this.#request("invoke", target);
  }
  /** @param {leet.Target} target @param {string} text */
  type(target, text) {
    return this.#request("type", target, text);
  }
  /** @param {leet.Target} target @param {string[]} options */
  select(target, ...options) {
    return this.#request("select", target, options[0], ...options.slice(1));
  }
  /** @param {leet.Target} target */
  check(target) {
    return this.#request("check", target);
  }
  /** @param {leet.Target} target */
  uncheck(target) {
    return this.#request("uncheck", target);
  }
  settle() {
    return this.#request("settle", null);
  }
  /** @param {string} key */
  press(key) {
    return this.#request("press", null, key);
  }
  /** @param {leet.Target} target @param {string | number | boolean} value @returns {Promise<boolean>} */
  async set(target, value) {
    const answer = await this.#request("set", target, value);
    if (typeof answer !== "object" || answer === null) return answer === true;
    const widget = new Widget(current, answer.handle);
    return (
      (await components
        .get(answer.component)
        ?.set({ app: new App(false), widget, value: String(value) })) !== false
    );
  }
}
Object.setPrototypeOf(App.prototype, refusing("app"));

/** @param {string} json */
function request(json) {
  return new Promise((resolve) => requests.push({ json, resolve }));
}

/** Resolves once every step that was asked for, awaited or not, has been taken. */
function idle() {
  return request('"idle"');
}

export function nextRequest() {
  return requests[0]?.json;
}

/** @param {Reader} read @param {string} json */
export function answer(read, json) {
  current = read;
  requests.shift()?.resolve(JSON.parse(json));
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
  requests = [];
  current = ui;
  start = before;
  const phase = { main: { act, check }, undo: { act: undo }, control }[
    /** @type {"main"} */ (facts.phase)
  ];
  return JSON.stringify([await actAndJudge(index, facts, phase)]).toWellFormed();
}
