import { expect, rule } from "leet";

const key = (name: string) => ({ role: "button", name });
const display = { role: "status", name: "Display" };
const KEYS = ["÷", "0", "="];

export const divideByZero = rule({
  id: "divide-by-zero",
  why: "Whatever is divided by zero, the user should get the same message.",
  when: [key("÷"), display],
  act: async ({ app }) => {
    for (const name of KEYS) await app.click(key(name));
  },
  check: ({ ui }) => expect(ui.get(display).text, "the display").toBe("Cannot divide by zero"),
  undo: async ({ app }) => {
    for (let left = KEYS.length; left > 0; left--) await app.click(key("Undo"));
  },
});
