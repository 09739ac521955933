// `tsc` makes sure that each list here holds exactly the declared names, and the rule that the
// implementation has exactly those.

import * as leet from "leet";

type Names<T> = Record<keyof T, 1>;

const search = { get: 1, find: 1, all: 1, count: 1 } as const;
const states = {
  enabled: 1,
  checked: 1,
  selected: 1,
  expanded: 1,
  pressed: 1,
  focused: 1,
  required: 1,
  invalid: 1,
  readonly: 1,
  editable: 1,
  rendered: 1,
} as const;
const common = { role: 1, name: 1, id: 1, text: 1, value: 1, attributes: 1 } as const;
const context: Names<leet.Context<unknown>> = { widget: 1, ui: 1, before: 1, step: 1, state: 1 };
const widget: Names<leet.Widget> = {
  ...search,
  ...states,
  ...common,
  bounds: 1,
  range: 1,
  scroll: 1,
  selection: 1,
  grid: 1,
  cells: 1,
  row: 1,
  column: 1,
  header: 1,
  dock: 1,
  view: 1,
  patterns: 1,
  offscreen: 1,
  parent: 1,
  children: 1,
  target: 1,
};
const ui: Names<leet.Ui> = { ...search, address: 1, title: 1 };
const step: Names<leet.Step> = {
  line: 1,
  action: 1,
  target: 1,
  value: 1,
  requests: 1,
  console: 1,
  downloads: 1,
};
const query: Names<leet.Query> = { ...states, ...common, like: 1, control: 1, in: 1, has: 1 };
const app: Names<leet.App> = {
  ui: 1,
  maybe: 1,
  settle: 1,
  open: 1,
  openTab: 1,
  back: 1,
  forward: 1,
  reload: 1,
  switch: 1,
  click: 1,
  doubleClick: 1,
  rightClick: 1,
  middleClick: 1,
  hover: 1,
  tap: 1,
  longPress: 1,
  hold: 1,
  draw: 1,
  wheel: 1,
  swipe: 1,
  pinch: 1,
  scroll: 1,
  scrollTo: 1,
  invoke: 1,
  check: 1,
  uncheck: 1,
  expand: 1,
  collapse: 1,
  raise: 1,
  close: 1,
  move: 1,
  resize: 1,
  type: 1,
  selectText: 1,
  write: 1,
  paste: 1,
  press: 1,
  select: 1,
  upload: 1,
  drop: 1,
  drag: 1,
  set: 1,
};
const rule: Names<leet.Rule<unknown>> = {
  id: 1,
  severity: 1,
  why: 1,
  each: 1,
  when: 1,
  after: 1,
  state: 1,
  check: 1,
  appears: 1,
  within: 1,
  never: 1,
  act: 1,
  undo: 1,
  control: 1,
};
const matchers: Names<leet.Matchers> = {
  not: 1,
  toBe: 1,
  toEqual: 1,
  toMatch: 1,
  toContain: 1,
  toHaveLength: 1,
  toBeTruthy: 1,
  toBeFalsy: 1,
  toBeDefined: 1,
  toBeUndefined: 1,
  toBeNull: 1,
  toBeGreaterThan: 1,
  toBeGreaterThanOrEqual: 1,
  toBeLessThan: 1,
  toBeLessThanOrEqual: 1,
  toBeCloseTo: 1,
};
const module: Names<typeof leet> = {
  rule: 1,
  expect: 1,
  skip: 1,
  inconclusive: 1,
  heuristic: 1,
  component: 1,
};

/** A mistake carries the names that would have done. */
function offered(misuse: () => unknown): string[] {
  try {
    misuse();
  } catch (mistake) {
    return (mistake as { known: string[] }).known;
  }
  return [];
}

function same(declared: object, actual: string[]) {
  leet.expect(actual.toSorted()).toEqual(Object.keys(declared).toSorted());
}

const namesOf = (object: unknown) => offered(() => (object as { nothing: 1 }).nothing);

leet.rule({
  id: "surface",
  each: { role: "heading" },
  act: (given) => same(app, namesOf(given.app)),
  check: (given) => {
    same(context, namesOf(given));
    same(widget, namesOf(given.widget));
    same(ui, namesOf(given.ui));
    same(step, namesOf(given.step));
    same(matchers, namesOf(leet.expect(1)));
    same(
      query,
      offered(() => given.ui.all({ nothing: 1 } as leet.Query)),
    );
    same(
      rule,
      offered(() => leet.rule({ nothing: 1 } as never)),
    );
    same(module, Object.keys(leet));
  },
});
