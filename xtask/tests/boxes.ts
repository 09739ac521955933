import { expect, rule } from "leet";

// With a rule file loaded, a run has the box of every widget, which a test's hand goes by.
export const boxes = rule({
  id: "boxes",
  each: { role: "document" },
  check: ({ widget }) => expect(widget.bounds.width).toBeGreaterThan(0),
});
