// The two rules to the letter. They also report what is hidden for a good reason, which the built-in
// `offscreen-enabled` and `zero-size-enabled` leave out.

import { expect, rule } from "leet";

const VIEWPORT = { width: 1280, height: 800 };

export const offscreen = rule({
  id: "literal-offscreen",
  severity: "warning",
  each: { control: true, enabled: true, rendered: "any" },
  check: ({ widget: { bounds } }) => {
    const { x, y, width, height } = bounds;
    const inView = x + width >= 0 && y + height >= 0 && x < VIEWPORT.width && y < VIEWPORT.height;
    expect(inView, "being on the first screen").toBe(true);
  },
});

export const zeroSize = rule({
  id: "literal-zero-size",
  severity: "warning",
  each: { control: true, enabled: true, rendered: "any" },
  check: ({ widget: { bounds } }) =>
    expect(bounds.width * bounds.height, "its area").toBeGreaterThan(0),
});
