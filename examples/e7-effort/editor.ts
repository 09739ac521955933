import { expect, rule, skip, type Search, type Widget } from "leet";

const ofClass = (name: string) => ({
  attributes: { class: new RegExp(`(^| )jsoneditor-${name}( |$)`) },
});
const clicking = (name: string | RegExp) => ({
  action: "click" as const,
  target: { role: "button", name },
});
const values = (ui: Search): string[] =>
  ui.all({ ...ofClass("value"), editable: true }).map((field) => field.value);
const rows = (ui: Search): number => ui.count(ofClass("values"));
const isJson = (field: Widget): boolean => /^\s*[[{][^]*[\]}]\s*$/.test(field.value);

rule({
  id: "checkbox-shows-its-value",
  each: { ...ofClass("values"), has: { role: "checkbox" } },
  check: ({ widget }) =>
    expect(widget.get(ofClass("value")).text).toBe(
      String(widget.get({ role: "checkbox" }).checked),
    ),
});

rule({
  id: "a-number-looks-like-one",
  each: { ...ofClass("number"), focused: false },
  check: ({ widget }) => expect(widget.text).toMatch(/^[-+.\d]/),
});

rule({
  id: "duplicate-adds",
  after: clicking("Duplicate"),
  check: ({ before, ui }) => expect(rows(ui), "the number of rows").toBeGreaterThan(rows(before)),
});

rule({
  id: "remove-removes",
  after: clicking("Remove"),
  check: ({ before, ui }) =>
    expect(values(ui).length, "the number of values").toBeLessThanOrEqual(values(before).length),
});

rule({
  id: "undo-can-be-redone",
  after: clicking(/^Undo/),
  check: ({ ui }) => expect(ui.get({ role: "button", name: /^Redo/ }).enabled).toBe(true),
});

rule({
  id: "collapse-all",
  after: clicking("Collapse all fields"),
  check: ({ ui }) => expect(ui.count(ofClass("expanded")), "the number of open branches").toBe(0),
});

rule({
  id: "expand-all",
  after: clicking("Expand all fields"),
  check: ({ ui }) =>
    expect(ui.count(ofClass("collapsed")), "the number of closed branches").toBe(0),
});

rule({
  id: "text-is-json",
  after: clicking("Text"),
  check: ({ before, ui }) =>
    rows(before) > 0 ? expect(isJson(ui.get({ role: "textbox" }))).toBe(true) : skip(),
});
