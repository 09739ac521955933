// A probe's `app`. Its steps wait in a queue for Rust to take them.

import { components } from "./definitions.js";
import { Ui, Widget, encode } from "./snapshot.js";
import { Mistake, refusing } from "./strict.js";

/** @import * as leet from "leet" */
/** @import { Reader } from "./snapshot.js" */

/** @type {{ json: string, resolve: (answer: any) => void }[]} */
let requests = [];
/** The app as the last step left it. @type {Reader} */
export let current;

/** @param {Reader} ui */
export function beginProbe(ui) {
  requests = [];
  current = ui;
}

/** @param {string} json */
function request(json) {
  return new Promise((resolve) => requests.push({ json, resolve }));
}

/** Resolves once every step that was asked for, awaited or not, has been taken. */
export function idle() {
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

/** @param {leet.Target | null} target */
function named(target) {
  if (target instanceof Widget) return { widget: target, described: target.target };
  return target && { query: target };
}

/** @implements {leet.App} */
export class App {
  #maybe;

  /** @param {boolean} maybe */
  constructor(maybe) {
    this.#maybe = maybe;
  }

  /**
   * @param {string} verb @param {leet.Target | null} target @param {unknown[]} values
   * @param {object} how @param {leet.Target | null} onto @returns {Promise<any>}
   */
  #request(verb, target, values, how = {}, onto = null) {
    if (values.includes(undefined)) throw new Mistake(`${verb} needs a value`);
    const step = {
      verb,
      target: named(target),
      onto: named(onto),
      values: values.map(String),
      how,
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
    return this.#request("open", null, [address]);
  }
  /** @param {string} address */
  openTab(address) {
    return this.#request("open-tab", null, [address]);
  }
  back() {
    return this.#request("back", null, []);
  }
  forward() {
    return this.#request("forward", null, []);
  }
  reload() {
    return this.#request("reload", null, []);
  }
  /** @param {string} name */
  switch(name) {
    return this.#request("switch", null, [name]);
  }
  /** @param {leet.Target} target @param {leet.Manner} [how] */
  click(target, how) {
    return this.#request("click", target, [], how);
  }
  /** @param {leet.Target} target @param {leet.Manner} [how] */
  doubleClick(target, how) {
    return this.#request("double-click", target, [], how);
  }
  /** @param {leet.Target} target @param {leet.Manner} [how] */
  rightClick(target, how) {
    return this.#request("right-click", target, [], how);
  }
  /** @param {leet.Target} target @param {leet.Manner} [how] */
  middleClick(target, how) {
    return this.#request("middle-click", target, [], how);
  }
  /** @param {leet.Target} target @param {leet.Manner} [how] */
  hover(target, how) {
    return this.#request("hover", target, [], how);
  }
  /** @param {leet.Target} target @param {leet.Manner} [how] */
  tap(target, how) {
    return this.#request("tap", target, [], how);
  }
  /** @param {leet.Target} target @param {leet.Manner} [how] */
  longPress(target, how) {
    return this.#request("long-press", target, [], how);
  }
  /** @param {leet.Target} target @param {number} seconds @param {leet.Manner} [how] */
  hold(target, seconds, how) {
    return this.#request("hold", target, [seconds], how);
  }
  /** @param {leet.Target} target @param {leet.Point[]} points @param {leet.Manner} [how] */
  draw(target, points, how) {
    return this.#request("draw", target, [points.map(({ x, y }) => `${x},${y}`).join(" ")], how);
  }
  /** @param {leet.Target} target @param {number} x @param {number} y @param {leet.Manner} [how] */
  wheel(target, x, y, how) {
    return this.#request("wheel", target, [`${x},${y}`], how);
  }
  /** @param {leet.Target} target @param {string} direction @param {leet.Manner} [how] */
  swipe(target, direction, how) {
    return this.#request("swipe", target, [direction], how);
  }
  /** @param {leet.Target} target @param {number} scale @param {leet.Manner} [how] */
  pinch(target, scale, how) {
    return this.#request("pinch", target, [scale], how);
  }
  /** @param {leet.Target} target @param {string} place */
  scroll(target, place) {
    return this.#request("scroll", target, [place]);
  }
  /** @param {leet.Target} target */
  scrollTo(target) {
    return this.#request("scroll-to", target, []);
  }
  /** @param {leet.Target} target */
  invoke(target) {
    return this.#request("invoke", target, []);
  }
  /** @param {leet.Target} target */
  check(target) {
    return this.#request("check", target, []);
  }
  /** @param {leet.Target} target */
  uncheck(target) {
    return this.#request("uncheck", target, []);
  }
  /** @param {leet.Target} target */
  expand(target) {
    return this.#request("expand", target, []);
  }
  /** @param {leet.Target} target */
  collapse(target) {
    return this.#request("collapse", target, []);
  }
  /** @param {leet.Target} target */
  raise(target) {
    return this.#request("raise", target, []);
  }
  /** @param {leet.Target} target */
  close(target) {
    return this.#request("close", target, []);
  }
  /** @param {leet.Target} target @param {number} x @param {number} y */
  move(target, x, y) {
    return this.#request("move", target, [`${x},${y}`]);
  }
  /** @param {leet.Target} target @param {number} width @param {number} height */
  resize(target, width, height) {
    return this.#request("resize", target, [`${width}x${height}`]);
  }
  /** @param {leet.Target} target @param {string} text */
  type(target, text) {
    return this.#request("type", target, [text]);
  }
  /** @param {leet.Target} target @param {string} text */
  selectText(target, text) {
    return this.#request("select-text", target, [text]);
  }
  /** @param {string} text */
  write(text) {
    return this.#request("write", null, [text]);
  }
  /** @param {string} text */
  paste(text) {
    return this.#request("paste", null, [text]);
  }
  /** @param {string} key */
  press(key) {
    return this.#request("press", null, [key]);
  }
  /** @param {leet.Target} target @param {string[]} options */
  select(target, ...options) {
    return this.#request("select", target, [options[0], ...options.slice(1)]);
  }
  /** @param {leet.Target} target @param {string[]} files */
  upload(target, ...files) {
    return this.#request("upload", target, [files[0], ...files.slice(1)]);
  }
  /** @param {leet.Target} target @param {string[]} files */
  drop(target, ...files) {
    return this.#request("drop", target, [files[0], ...files.slice(1)]);
  }
  /** @param {leet.Target} target @param {leet.Target | leet.Point} to @param {leet.Manner} [how] */
  drag(target, to, how) {
    if (to instanceof Widget || !("x" in to)) return this.#request("drag", target, [], how, to);
    return this.#request("drag", target, [], { ...how, by: to });
  }
  settle() {
    return this.#request("settle", null, []);
  }
  /** @param {leet.Target} target @param {string | number | boolean} value @returns {Promise<boolean>} */
  async set(target, value) {
    const reply = await this.#request("set", target, [value]);
    if (typeof reply !== "object" || reply === null) return reply === true;
    const widget = new Widget(current, reply.handle);
    const component = components.get(reply.component);
    return (await component?.set({ app: new App(false), widget, value: String(value) })) !== false;
  }
}
Object.setPrototypeOf(App.prototype, refusing("app"));
