// The API of LEET's rule files. `leet init` writes this file, and brings it up to date.

declare module "leet" {
  /** A whole text, with case and with white space collapsed, or a pattern found anywhere in one. */
  export type Text = string | RegExp;

  /** Which widgets something is about. All that is given must hold, and only rendered widgets match. */
  export interface Query {
    /** An ARIA role, or several. `text` stands for any widget with text of its own. */
    role?: string | string[];
    /** The name or, with none, the text. A row, list item or group also has any text within it. */
    name?: Text;
    id?: Text;
    text?: Text;
    value?: Text;
    /** A kind from the store of heuristics, such as `submit` or `date`, or a component's name. */
    like?: string;
    attributes?: Record<string, Text>;
    /** Only widgets that a person operates. */
    control?: true;
    /** `false` for hidden widgets, and `"any"` for both. */
    rendered?: boolean | "any";
    enabled?: boolean;
    checked?: boolean;
    selected?: boolean;
    expanded?: boolean;
    pressed?: boolean;
    focused?: boolean;
    required?: boolean;
    invalid?: boolean;
    readonly?: boolean;
    editable?: boolean;
    /** Something around the widget. */
    in?: Query | Widget;
    /** Something within it. */
    has?: Query;
  }

  /** Something that must be there, must not be, or must be true of the window. */
  export type Condition = Query | { no: Query } | { address: Text } | { title: Text };

  export type Verb =
    | "open"
    | "open-tab"
    | "back"
    | "forward"
    | "reload"
    | "switch"
    | "click"
    | "double-click"
    | "right-click"
    | "middle-click"
    | "hover"
    | "tap"
    | "long-press"
    | "hold"
    | "draw"
    | "wheel"
    | "swipe"
    | "pinch"
    | "scroll"
    | "scroll-to"
    | "invoke"
    | "check"
    | "uncheck"
    | "expand"
    | "collapse"
    | "raise"
    | "close"
    | "move"
    | "resize"
    | "type"
    | "select-text"
    | "write"
    | "paste"
    | "press"
    | "select"
    | "upload"
    | "drop"
    | "drag"
    | "set";

  export interface After {
    action?: Verb | Verb[];
    target?: Query;
    /** The address, text, option or key. */
    value?: Text;
  }

  export interface Bounds {
    readonly x: number;
    readonly y: number;
    readonly width: number;
    readonly height: number;
  }

  /** Searches a snapshot, or what one widget holds. */
  export interface Search {
    /** The one match. With none or several, the rule is at fault. */
    get(query: Query): Widget;
    /** The first match in reading order. */
    find(query: Query): Widget | undefined;
    all(query: Query): Widget[];
    count(query: Query): number;
  }

  /** Reading what the platform cannot tell, such as a password's value, makes the check inconclusive. */
  export interface Widget extends Search {
    readonly role: string;
    readonly name: string;
    readonly id: string | null;
    /** Its rendered text and its descendants'. */
    readonly text: string;
    readonly value: string;
    /** In the page's pixels, whatever is scrolled. */
    readonly bounds: Bounds;
    readonly attributes: Readonly<Record<string, string | undefined>>;
    readonly patterns: readonly string[];
    /** Of a slider, spin button, meter or progress bar. */
    readonly range: Range;
    readonly scroll: Scroll;
    /** The text that is selected in it. */
    readonly selection: string;
    /** Of a table. */
    readonly grid: Grid;
    /** Of a table or row: its cells in the column with this header or number. */
    cells(column: string | number): Widget[];
    /** Of a cell or what lies in one: from 1, below the headers. */
    readonly row: number;
    readonly column: number;
    readonly header: string;
    readonly dock: string;
    readonly view: string;
    readonly rendered: boolean;
    readonly enabled: boolean;
    readonly checked: boolean;
    readonly selected: boolean;
    readonly expanded: boolean;
    readonly pressed: boolean;
    readonly focused: boolean;
    readonly required: boolean;
    readonly invalid: boolean;
    readonly readonly: boolean;
    readonly editable: boolean;
    /** No scrolling brings it into view. */
    readonly offscreen: boolean;
    readonly parent: Widget | null;
    readonly children: Widget[];
    /** How a script would name it. */
    readonly target: string;
  }

  export interface Range {
    readonly value: number;
    readonly min: number;
    readonly max: number;
  }

  export interface Point {
    readonly x: number;
    readonly y: number;
  }

  export interface Scroll extends Point {
    readonly maxX: number;
    readonly maxY: number;
  }

  export interface Grid {
    /** Without those of headers, and with those that a virtual table does not show. */
    readonly rows: number;
    readonly columns: number;
    readonly headers: readonly string[];
  }

  export interface Manner {
    /** From the widget's top left corner. */
    at?: Point;
    /** Such as `Control+Shift`. */
    holding?: string;
  }

  /** A frozen snapshot. */
  export interface Ui extends Search {
    readonly address: string;
    readonly title: string;
  }

  export interface Request {
    readonly method: string;
    readonly address: string;
    readonly path: string;
    /** Null if no answer came. */
    readonly status: number | null;
  }

  export interface Message {
    readonly level: "info" | "warning" | "error";
    readonly text: string;
  }

  /** The step that has just ended. In a probe, its requests and console are those of `act`. */
  export interface Step {
    readonly line: number;
    /** Null for a step that does not act, such as an `expect`. */
    readonly action: Verb | null;
    /** The widget that was acted on, as it was before. */
    readonly target: Widget | null;
    readonly value: string | null;
    readonly requests: readonly Request[];
    readonly console: readonly Message[];
    readonly downloads: readonly { readonly name: string; readonly bytes: number }[];
  }

  export type Target = Query | Widget;

  /** Each method is a step, and resolves once the app has settled. */
  export interface App {
    /** The app as it is now. */
    readonly ui: Ui;
    /** The same methods, skipped where their target is not there. */
    readonly maybe: App;
    open(address: string): Promise<void>;
    openTab(address: string): Promise<void>;
    back(): Promise<void>;
    forward(): Promise<void>;
    reload(): Promise<void>;
    /** Goes on in another of the script's apps. */
    switch(name: string): Promise<void>;
    click(target: Target, how?: Manner): Promise<void>;
    doubleClick(target: Target, how?: Manner): Promise<void>;
    rightClick(target: Target, how?: Manner): Promise<void>;
    middleClick(target: Target, how?: Manner): Promise<void>;
    hover(target: Target, how?: Manner): Promise<void>;
    tap(target: Target, how?: Manner): Promise<void>;
    longPress(target: Target, how?: Manner): Promise<void>;
    hold(target: Target, seconds: number, how?: Manner): Promise<void>;
    draw(target: Target, points: Point[], how?: Manner): Promise<void>;
    wheel(target: Target, x: number, y: number, how?: Manner): Promise<void>;
    /** Such as `left`, or `up 200`. */
    swipe(target: Target, direction: string, how?: Manner): Promise<void>;
    pinch(target: Target, scale: number, how?: Manner): Promise<void>;
    /** To `top`, `bottom`, `left`, `right`, `50%`, or pixels like `0,300`. */
    scroll(target: Target, place: string): Promise<void>;
    scrollTo(target: Target): Promise<void>;
    invoke(target: Target): Promise<void>;
    check(target: Target): Promise<void>;
    uncheck(target: Target): Promise<void>;
    expand(target: Target): Promise<void>;
    collapse(target: Target): Promise<void>;
    raise(target: Target): Promise<void>;
    close(target: Target): Promise<void>;
    move(target: Target, x: number, y: number): Promise<void>;
    resize(target: Target, width: number, height: number): Promise<void>;
    type(target: Target, text: string): Promise<void>;
    selectText(target: Target, text: string): Promise<void>;
    /** Types at the caret. */
    write(text: string): Promise<void>;
    paste(text: string): Promise<void>;
    press(key: string): Promise<void>;
    select(target: Target, ...options: string[]): Promise<void>;
    /** Paths are from the script's folder. */
    upload(target: Target, ...files: string[]): Promise<void>;
    /** Paths are from the script's folder. */
    drop(target: Target, ...files: string[]): Promise<void>;
    /** Onto another widget, or by so many pixels. */
    drag(target: Target, to: Target | Point, how?: Manner): Promise<void>;
    /** Waits also for timers of up to a second that any step has set, as for saving later. */
    settle(): Promise<void>;
    /** Gives a field, list, date or component a value, however it is made. Tells whether it took it. */
    set(target: Target, value: string | number | boolean): Promise<boolean>;
  }

  export interface Context<State> {
    /** The match of `each`. In a probe, as it was before `act`. */
    readonly widget: Widget;
    readonly ui: Ui;
    /** The app before the step or, in a probe, before `act`. */
    readonly before: Ui;
    readonly step: Step;
    /** What the rule keeps during a session. */
    readonly state: State;
  }

  export interface Acting<State> extends Context<State> {
    readonly app: App;
  }

  export interface Rule<State> {
    /** Letters, digits and hyphens. */
    id: string;
    /** `error` unless given. */
    severity?: "fatal" | "error" | "warning";
    /** Why a finding matters, for the report. */
    why?: string;
    each?: Query;
    when?: Condition | Condition[];
    after?: After;
    /** Makes the first `state` of each session. Without it, that is `{}`. */
    state?: () => State;
    check?: (context: Context<State>) => unknown;
    /** Must show, however briefly, within `within` milliseconds of the action that `after` names. */
    appears?: Query;
    within?: number;
    /** Must not show, however briefly. */
    never?: Query;
    /** Makes the rule a probe. */
    act?: (context: Acting<State>) => unknown;
    /** Puts the app back, so that the next probe need not start afresh. */
    undo?: (context: Acting<State>) => unknown;
    /** Run from the same state when `check` passes. If its own check fails, the probe is inconclusive. */
    control?: {
      act: (context: Acting<State>) => unknown;
      check: (context: Context<State>) => unknown;
    };
  }

  export interface Matchers {
    readonly not: Matchers;
    toBe(expected: unknown): void;
    toEqual(expected: unknown): void;
    toMatch(pattern: Text): void;
    toContain(item: unknown): void;
    toHaveLength(length: number): void;
    toBeTruthy(): void;
    toBeFalsy(): void;
    toBeDefined(): void;
    toBeUndefined(): void;
    toBeNull(): void;
    toBeGreaterThan(limit: number): void;
    toBeGreaterThanOrEqual(limit: number): void;
    toBeLessThan(limit: number): void;
    toBeLessThanOrEqual(limit: number): void;
    toBeCloseTo(expected: number, digits?: number): void;
  }

  /** Clues to a kind of widget, for `like`. Those for a known kind add to it. */
  export interface Heuristic {
    like: string;
    roles?: string[];
    /** Words or phrases in its name, text, placeholder or id. One that ends in `*` is a beginning. */
    words?: string[];
    attributes?: Record<string, string[]>;
    /** Kinds whose words rule this one out. */
    unlike?: string[];
  }

  /** A widget of the app's own make, which `like` finds and `app.set` operates. */
  export interface Component {
    like: string;
    match: Query;
    set(context: { app: App; widget: Widget; value: string }): unknown;
  }

  export function rule<State = Record<string, any>>(rule: Rule<State>): Rule<State>;
  /** A failure is a finding, worded with the values and with `what` they are of. */
  export function expect(actual: unknown, what?: string): Matchers;
  /** Ends a check that, on a closer look, does not apply. */
  export function skip(): never;
  export function inconclusive(reason: string): never;
  export function heuristic(heuristic: Heuristic): void;
  export function component(component: Component): void;
}
