import { expect, rule, skip } from "leet";
import { button, PRICE } from "./shared/words.js";

rule({
  id: "total-is-a-price",
  severity: "warning",
  each: { role: "status", name: "Total" },
  check: ({ widget }) => expect(widget.text).toMatch(PRICE),
});

rule({
  id: "add-grows-the-list",
  after: { action: "click", target: button("Add") },
  check: ({ before, ui }) =>
    expect(ui.count({ role: "listitem" }), "the count").toBe(
      before.count({ role: "listitem" }) + 1,
    ),
});

rule({
  id: "notes-are-what-was-typed",
  when: [{ address: /^\/notes/ }, { no: { role: "dialog" } }, { role: "heading", text: /^No/ }],
  state: () => ({ typed: [] as string[] }),
  check: ({ ui, step, state }) => {
    if (step.action === "type") state.typed.push(step.value ?? "");
    const last = ui.all({ role: "listitem", in: { role: "list" } }).at(-1);
    if (!last) skip();
    expect(state.typed).toContain(last.text);
  },
});

rule({
  id: "save-asks-the-server",
  after: { target: button("Save") },
  check: ({ step }) => {
    expect(step.requests.map(({ path, status }) => [path, status])).toEqual([["/status/200", 200]]);
    expect(step.console[0].text).toBe("saved");
  },
});

rule({
  id: "save-says-so",
  after: { target: { name: /^Save/ } },
  appears: { text: "Saved" },
  within: 2000,
});
rule({ id: "no-error-toast", never: { role: "alert", text: /error/i } });
rule({ id: "about-another-page", each: { role: "slider" }, check: () => expect(1).toBe(2) });
