import { expect, rule, skip, type Search } from "leet";

const list = { role: "table", id: "result_list" };
const ticks = { role: "checkbox", name: /^Select this object/ };
const said = (ui: Search): string =>
  ui.find({ attributes: { class: /messagelist|errornote/ } })?.text ?? "";

rule({
  id: "rows-are-counted",
  when: [{ attributes: { class: "paginator" }, text: /^\d+ \D+$/ }, ticks],
  check: ({ ui }) =>
    expect(ui.count(ticks)).toBe(parseInt(ui.get({ attributes: { class: "paginator" } }).text)),
});

rule({
  id: "selection-is-counted",
  each: { attributes: { class: "action-counter" } },
  check: ({ ui, widget }) =>
    expect(widget.text).toBe(
      `${ui.count({ ...ticks, checked: true })} of ${ui.count(ticks)} selected`,
    ),
});

rule({
  id: "books-are-in-columns",
  each: { ...list, has: { role: "columnheader", text: /price/i } },
  check: ({ widget }) =>
    widget.cells(5).forEach((cell) => expect(cell.text).toMatch(/^-?\d+\.\d\d$/)),
});

rule({
  id: "search-narrows",
  when: [list, { address: /book\/\?(.*&)?q=[a-z]+(&|$)/ }],
  check: ({ ui }) => {
    const word = /[?&]q=([a-z]+)/.exec(ui.address)?.[1] ?? "";
    for (const row of ui.all({ role: "row", has: ticks }))
      expect(row.text.toLowerCase()).toContain(word);
  },
});

rule({
  id: "filter-narrows",
  when: [list, { address: /genre__exact=/ }],
  check: ({ ui }) =>
    expect(
      new Set(ui.all({ attributes: { class: "field-genre" } }).map((cell) => cell.text)).size,
    ).toBe(1),
});

rule({
  id: "a-write-is-answered",
  after: { action: "click", target: { role: "button", name: /^(Save|Yes, I)/ } },
  check: ({ before, ui }) =>
    before.count({ role: "document" }) > 1
      ? skip()
      : expect(said(ui)).toMatch(/successfully|correct the error/i),
});

rule({
  id: "a-page-has-a-heading",
  when: [{ id: "content" }, { role: "button", name: "LOG OUT" }],
  check: ({ ui }) =>
    expect(ui.count({ role: "heading", in: { id: "content" } })).toBeGreaterThan(0),
});
