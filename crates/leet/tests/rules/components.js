import { component, expect, heuristic, rule } from "leet";

heuristic({ like: "submit", words: ["faire ainsi"] });

component({
  like: "rating",
  match: { role: "radiogroup", name: "Rating" },
  set: ({ app, widget, value }) => app.click(widget.get({ name: `${value} stars` })),
});

rule({
  id: "the-store-is-extended",
  check: ({ ui }) =>
    expect(ui.all({ like: "submit" }).map(String)).toContain('button "Faire ainsi"'),
});

rule({
  id: "a-rating-shows",
  each: { like: "rating" },
  act: ({ app, widget }) => app.set(widget, 4),
  check: ({ ui }) => expect(ui.get({ name: "Stars" }).text).toBe("4"),
});
