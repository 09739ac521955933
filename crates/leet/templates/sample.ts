import { expect, rule } from "leet";

// Checked for every link, after every step of every session.
export const linksSayWhereTheyGo = rule({
  id: "links-say-where-they-go",
  severity: "warning",
  each: { role: "link" },
  check: ({ widget }) => expect(widget.text).not.toMatch(/^(click )?here$/i),
});
