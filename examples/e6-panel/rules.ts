import { expect, rule } from "leet";

const field = { role: "textbox", name: "New step or note" };
const list = { role: "list", name: "Steps" };
const STEP = 'note "Added by a probe"';

// Wherever the panel shows its steps and none is open: add one, select it, remove it.
export const addThenRemove = rule({
  id: "add-then-remove",
  when: [field, list, { no: { role: "article", name: "Step" } }],
  act: async ({ app }) => {
    await app.type(field, STEP);
    await app.click({ role: "button", name: "Add step" });
    await app.click({ role: "button", name: STEP });
    await app.click({ role: "button", name: "Remove" });
  },
  check: ({ before, ui }) => expect(ui.get(list).text).toBe(before.get(list).text),
});
