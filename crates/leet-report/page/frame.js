// What surrounds the content: tabs, the search box and the choice of colours.

import { fill, h } from "./dom.js";

export class Tabs {
  /** @param {[name: string, pane: HTMLElement][]} panes @param {() => void} shown */
  constructor(panes, shown) {
    this.shown = shown;
    this.current = "";
    /** @type {{ name: string, tab: HTMLElement, pane: HTMLElement }[]} */
    this.all = panes.map(([name, pane], index) => {
      const onkeydown = (/** @type {KeyboardEvent} */ { key }) => {
        const step = { ArrowLeft: panes.length - 1, ArrowRight: 1 }[key];
        if (step) this.show(panes[(index + step) % panes.length][0]).focus();
      };
      const ids = { id: `tab-${name}`, "aria-controls": `pane-${name}` };
      const onclick = () => this.show(name);
      const tab = h("button", { ...ids, type: "button", role: "tab", onclick, onkeydown }, name);
      const holder = { id: `pane-${name}`, role: "tabpanel", "aria-labelledby": ids.id };
      return { name, tab, pane: h("div", holder, pane) };
    });
    const list = { role: "tablist", "aria-label": "Views" };
    this.list = h("div", list, ...this.all.map(({ tab }) => tab));
    this.panes = this.all.map(({ pane }) => pane);
  }

  /** @param {string} name */
  show(name) {
    this.current = name;
    for (const each of this.all) {
      each.pane.hidden = each.name !== name;
      each.tab.ariaSelected = String(each.name === name);
      each.tab.tabIndex = each.name === name ? 0 : -1;
    }
    this.shown();
    return this.named(name);
  }

  /** @param {string} name */
  named(name) {
    return (this.all.find((each) => each.name === name) ?? this.all[0]).tab;
  }

  /** @param {string} name @param {number} number */
  count(name, number) {
    const count = h("span", { class: "count", "aria-hidden": "true" }, number.toLocaleString("en"));
    fill(this.named(name), name, count).title = `${number} in all`;
  }
}

/** The key `/` leads to it. @param {string} label @param {(words: string[]) => void} changed */
export function searchBox(label, changed) {
  const oninput = () => changed(box.value.toLowerCase().split(" ").filter(Boolean));
  /** @type {HTMLInputElement} */
  const box = h("input", { type: "search", "aria-label": label, placeholder: label, oninput });
  addEventListener("keydown", (event) => {
    if (event.key !== "/" || isTyping(event) || !box.checkVisibility()) return;
    event.preventDefault();
    box.focus();
  });
  return box;
}

/** @param {Event} event */
export function isTyping({ target }) {
  return target instanceof HTMLInputElement || target instanceof HTMLTextAreaElement;
}

/** @param {string[]} words @param {unknown[]} texts */
export function hasAll(words, ...texts) {
  const text = words.length > 0 ? texts.join(" ").toLowerCase() : "";
  return words.every((word) => text.includes(word));
}

export function themeButton() {
  const { style } = document.documentElement;
  const isDark = () =>
    style.colorScheme
      ? style.colorScheme === "dark"
      : matchMedia("(prefers-color-scheme: dark)").matches;
  const onclick = () => {
    style.colorScheme = isDark() ? "light" : "dark";
    toggle.ariaPressed = String(isDark());
  };
  const label = { "aria-label": "Dark colours", title: "Dark colours" };
  const toggle = h("button", { ...label, type: "button", class: "theme", onclick });
  toggle.ariaPressed = String(isDark());
  return toggle;
}

export function brand() {
  return h("span", { class: "brand" }, "LEET");
}
