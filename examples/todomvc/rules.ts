// What the TodoMVC specification asks of every implementation.
import { expect, rule, skip } from "leet";
import type { Query, Ui, Widget } from "leet";

const field: Query = { role: "textbox", name: /^What needs/ };
const checkbox: Query = { role: "checkbox" };
const destroy: Query = { role: "button", attributes: { class: /(^| )destroy( |$)/ } };
const clear: Query = { role: "button", name: /^Clear completed/ };
const filter: Query = { role: "link", name: /^(All|Active|Completed)$/ };

/** Each todo's checkbox. Some implementations have no list items, and some lack the usual class. */
const boxes = (ui: Ui) => {
  const listed = ui.all({ ...checkbox, in: { role: "listitem" } });
  return listed.length
    ? listed
    : ui.all({ ...checkbox, attributes: { class: /(^| )toggle( |$)/ } });
};
const editors = (ui: Ui) => ui.all({ role: "textbox" }).slice(1);
const editor = (ui: Ui) => editors(ui).find((box) => box.focused);
/** The list shows every todo: no filter is on, and no editor stands in for one. */
const whole = (ui: Ui) => !/#.*(active|completed)/i.test(ui.address) && !editors(ui).length;
/** The nearest text around a checkbox. */
const title = ({ parent }: Widget): string => (parent ? parent.text.trim() || title(parent) : "");
const todos = (ui: Ui) => boxes(ui).map((box) => ({ title: title(box), done: box.checked }));
const titles = (ui: Ui) => todos(ui).map((todo) => todo.title);
const active = (ui: Ui) => todos(ui).filter((todo) => !todo.done);
const counter = (ui: Ui) =>
  ui.find({ id: "todo-count" }) ?? ui.find({ role: "text", text: /items? left$/ });
/** The checkbox that belongs to no todo. */
const toggleAll = (ui: Ui) => {
  const own = new Set(boxes(ui).map((box) => box.target));
  return ui.all(checkbox).find((box) => !own.has(box.target));
};
const entered = (ui: Ui) => ui.find({ ...field, focused: true })?.value.trim() ?? skip();
const enter = { action: "press", value: "Enter" } as const;

export const counts = rule({
  id: "counter",
  why: "The counter gives the number of active todos.",
  check: ({ ui }) => {
    if (!whole(ui) || !boxes(ui).length) skip();
    expect(parseInt(counter(ui)?.text ?? ""), "the counter").toBe(active(ui).length);
  },
});

export const plural = rule({
  id: "plural",
  why: 'It is "1 item", and "items" for any other number.',
  check: ({ ui }) => {
    const { text } = counter(ui) ?? skip();
    expect(text, "the counter").toMatch(parseInt(text) === 1 ? /item\b/ : /items\b/);
  },
});

export const adds = rule({
  id: "adds",
  why: "Enter puts the new todo at the end of the list.",
  after: enter,
  check: ({ before, ui }) =>
    expect(titles(ui), "the list").toEqual([...titles(before), entered(before) || skip()]),
});

export const blank = rule({
  id: "blank-refused",
  why: "White space alone makes no todo.",
  after: enter,
  check: ({ before, ui }) => {
    if (entered(before)) skip();
    expect(boxes(ui).length, "the number of todos").toBe(boxes(before).length);
  },
});

export const cleared = rule({
  id: "input-cleared",
  why: "Adding a todo empties the field.",
  after: enter,
  check: ({ before, ui }) => {
    if (!entered(before)) skip();
    expect(ui.get(field).value, "the field").toBe("");
  },
});

// A label collapses white space, so only the editor shows what was stored.
export const trimmed = rule({
  id: "trimmed",
  why: "A title is stored without the white space around it.",
  after: { action: "double-click" },
  check: ({ ui }) => {
    const { value } = editors(ui)[0] ?? skip();
    expect(value, "the stored title").toBe(value.trim());
  },
});

export const empty = rule({
  id: "empty-hides-footer",
  why: "With no todos, the footer and the toggle for all are hidden.",
  when: field,
  check: ({ ui }) => {
    if (!whole(ui) || boxes(ui).length) skip();
    expect(counter(ui)?.text, "the counter").toBeUndefined();
    expect(toggleAll(ui)?.target, "the toggle for all").toBeUndefined();
  },
});

export const allState = rule({
  id: "toggle-all-state",
  why: "The toggle for all is checked exactly when every todo is completed.",
  check: ({ ui }) => {
    if (!whole(ui) || !boxes(ui).length) skip();
    expect(toggleAll(ui)?.checked, "whether it is checked").toBe(active(ui).length === 0);
  },
});

export const allActs = rule({
  id: "toggle-all",
  why: "The toggle for all gives every todo its own new state.",
  after: { action: "click", target: checkbox },
  check: ({ before, ui, step }) => {
    const toggle = toggleAll(before) ?? skip();
    if (!whole(ui) || step.target?.target !== toggle.target) skip();
    const done = !toggle.checked;
    expect(todos(ui), "the list").toEqual(titles(before).map((name) => ({ title: name, done })));
  },
});

export const filters = rule({
  id: "filters",
  why: "A filter shows the todos of its kind, and no others.",
  after: { action: "click", target: filter },
  state: () => ({ all: [] as ReturnType<typeof todos> }),
  check: ({ before, ui, step, state }) => {
    if (whole(before)) state.all = todos(before);
    const name = step.target?.name;
    const wanted = state.all.filter((todo) => name === "All" || todo.done === (name !== "Active"));
    expect(todos(ui), `the list under ${name}`).toEqual(wanted);
  },
});

export const clearShown = rule({
  id: "clear-completed-shown",
  why: '"Clear completed" shows exactly when a todo is completed.',
  check: ({ ui }) => {
    if (!whole(ui) || !boxes(ui).length) skip();
    expect(ui.count(clear) > 0, "whether it shows").toBe(todos(ui).some((todo) => todo.done));
  },
});

export const clearActs = rule({
  id: "clear-completed",
  why: '"Clear completed" removes the completed todos, and no others.',
  after: { action: "click", target: clear },
  check: ({ before, ui }) => expect(todos(ui), "the list").toEqual(active(before)),
});

export const deletes = rule({
  id: "deletes",
  why: "A todo's button removes that todo.",
  after: { action: "click", target: destroy },
  check: ({ before, ui }) =>
    expect(boxes(ui).length, "the number of todos").toBe(boxes(before).length - 1),
});

export const edits = rule({
  id: "edit-focused",
  why: "A double click opens the todo's editor and puts the focus in it.",
  after: { action: "double-click" },
  check: ({ ui }) => expect(editor(ui), "the focused editor").toBeDefined(),
});

export const saves = rule({
  id: "enter-saves",
  why: "Enter ends an edit and keeps it.",
  after: enter,
  check: ({ before, ui }) => {
    const typed = editor(before) ?? skip();
    expect(titles(ui), "the list").toContain(typed.value.trim());
  },
});

export const discards = rule({
  id: "escape-discards",
  why: "Escape ends an edit and throws it away.",
  after: { action: "press", value: "Escape" },
  check: ({ before, ui }) => {
    const typed = editor(before) ?? skip();
    expect(editors(ui).length, "the number of open editors").toBe(0);
    expect(titles(ui), "the list").not.toContain(typed.value.trim());
  },
});

export const persists = rule({
  id: "persists",
  why: "The todos and their states outlast a reload.",
  after: { action: "click", target: field },
  act: async ({ app }) => {
    // Some implementations save, or load, after a delay.
    await app.settle();
    await app.reload();
    await app.settle();
  },
  check: ({ before, ui }) => expect(todos(ui), "the list").toEqual(todos(before)),
});
