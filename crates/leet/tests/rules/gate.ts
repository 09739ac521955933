import { expect, rule, type App } from "leet";

const enter = async (app: App, date: string) => {
  if (await app.set({ like: "date" }, date)) await app.click({ like: "submit" });
};

rule({
  id: "gate",
  when: { like: "date" },
  act: ({ app }) => enter(app, "1990-02-29"),
  check: ({ ui }) => expect(ui.count({ like: "date" }), "the number of gates").toBe(1),
  control: {
    act: ({ app }) => enter(app, "1990-02-28"),
    check: ({ ui }) => expect(ui.count({ like: "date" })).toBe(0),
  },
});
