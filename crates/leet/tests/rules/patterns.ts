import { expect, rule } from "leet";

export const reads = rule({
  id: "reads",
  each: { role: "table" },
  check: ({ widget, ui }) => {
    expect({ ...widget.grid }).toEqual({
      rows: 2,
      columns: 4,
      headers: ["Tea", "Origin", "Price", "Count"],
    });
    expect(widget.cells("Price").map((cell) => [cell.text, cell.row, cell.column])).toEqual([
      ["4.50", 1, 3],
      ["9.00", 2, 3],
    ]);
    expect(widget.patterns).toEqual(["grid", "table"]);
    expect(widget.cells(2)[0].patterns).toEqual(["text", "grid-item", "table-item"]);
    expect({ ...ui.get({ role: "slider" }).range }).toEqual({ value: 2, min: 1, max: 5 });
    expect({ ...ui.get({ role: "log" }).scroll }).toEqual({ x: 0, y: 0, maxX: 0, maxY: 500 });
  },
});

export const gestures = rule({
  id: "gestures",
  when: { role: "separator" },
  act: async ({ app }) => {
    await app.drag({ role: "listitem" }, { role: "region", name: "Done" });
    await app.drag({ role: "separator" }, { x: 30, y: 0 });
    await app.set({ role: "slider" }, 40);
  },
  check: ({ ui }) => expect(ui.get({ role: "slider" }).range.value).toBe(40),
});
