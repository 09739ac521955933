// One probe for calculators of any make: on the web, and in GTK 3, GTK 4 and Qt.

import { expect, rule } from "leet";

const key = (name: string | RegExp) => ({ role: "button", name });
const DIVIDE = key(/^[÷/]$/);

export const divideByZero = rule({
  id: "divide-by-zero",
  why: "A user who divides by zero should be told so in words.",
  when: [DIVIDE, key("7"), key("0"), key("=")],
  act: async ({ app }) => {
    for (const each of [key("7"), DIVIDE, key("0"), key("=")]) await app.click(each);
  },
  check: ({ ui, before }) => {
    const texts = (moment: typeof ui) =>
      moment.all({ role: ["status", "document"] }).filter((each) => each.parent !== null);
    const earlier = texts(before).map((each) => each.text);
    const shown = texts(ui).find((each) => !earlier.includes(each.text))?.text ?? "";
    console.log(`7 ÷ 0 shows: ${shown}`);
    expect(shown, "what 7 ÷ 0 shows").toMatch(/by zero/i);
  },
});
