/** What the driver defines around the page's code, and what Chromium adds to the DOM. */

type StateName =
  | "RENDERED"
  | "ENABLED"
  | "TABBABLE"
  | "FOCUSED"
  | "CHECKED"
  | "MIXED"
  | "SELECTED"
  | "EXPANDED"
  | "PRESSED"
  | "REQUIRED"
  | "INVALID"
  | "READONLY"
  | "EDITABLE"
  | "MULTILINE"
  | "SECRET"
  | "UNEXPOSED"
  | "INERT"
  | "OFFSCREEN"
  | "REVEALABLE"
  | "MOVING"
  | "DEFAULT_NAME"
  | "INLINE"
  | "BROKEN"
  | "COVERED"
  | "CLIPPED"
  | "RICH";

type PatternName =
  | "INVOKE"
  | "VALUE"
  | "TOGGLE"
  | "EXPAND_COLLAPSE"
  | "SELECTION"
  | "SELECTION_ITEM"
  | "RANGE_VALUE"
  | "WINDOW";

declare const SETTINGS: {
  recording: boolean;
  needs: Record<
    "TRANSIENTS" | "ALL_BOUNDS" | "COVERING" | "CLIPPING" | "POLLED" | "COVERAGE" | "HASTE",
    boolean
  >;
  limits: Limits;
  login: { origin: string } & Stored;
  /** The name of the DOM event by which the isolated world talks to the page's own. */
  bridge: string;
  secretName: string;
  states: Record<StateName, number>;
  patterns: Record<PatternName, number>;
  /** The patterns that each control's role brings with it. */
  controls: Record<string, number | undefined>;
};

/** Sends one message to the driver. Only the isolated world has it. */
declare function leetSend(message: string): void;

interface Element {
  readonly computedRole: string | null;
  readonly computedName: string | null;
}

interface String {
  toWellFormed(): string;
}

/** Text, and how many child widgets come before it. */
type Run = [number, string];
type Box = [x: number, y: number, width: number, height: number];

/** What can be read from one element by itself. */
interface Facts {
  role: string;
  name?: string;
  id?: string;
  value?: string;
  states: number;
  patterns: number;
  labelFor?: number;
  attributes: Record<string, string>;
}

interface Patience {
  longestTimer: number;
  earlierTimers: boolean;
}

type Question = { ask: "posts" | "end" } | ({ ask: "pending" } & Patience);

/** Where a socket's messages may go: to these origins, and to paths that match. Null allows all. */
interface Limits {
  origins: string[] | null;
  paths: string[] | null;
}

interface Point {
  x: number;
  y: number;
}

/** The states of the frame that a document is in, and where in the window's content that is. */
interface Inherited {
  states: number;
  origin: [number, number];
}

/** Selected text, and the innermost element that holds all of it. */
interface Selected {
  holder: Element;
  text: string;
}

type Stored = Record<"local" | "session", [key: string, value: string][]>;

/** Chromium alone has it. */
interface Window {
  EyeDropper?: { prototype: { open(): Promise<unknown> } };
}
