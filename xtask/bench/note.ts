// Gives a session one finding to shrink.

import { expect, rule } from "leet";

rule({
  id: "note-is-empty",
  severity: "warning",
  each: { role: "textbox", name: "Note" },
  check: ({ widget }) => expect(widget.value).toBe(""),
});
