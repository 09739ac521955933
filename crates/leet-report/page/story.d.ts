// What `story.rs` writes.

export type Severity = "fatal" | "error" | "warning";
export type StepOutcome = "done" | "healed" | "skipped" | "failed" | "broken";

export interface Story {
  sessions: Session[];
  findings: Finding[];
  rules: Rule[];
  fixed: { rule: string; message: string }[];
  notRun: string[];
  screens: Screen[];
  files: SourceFile[];
}

export interface Screen {
  name: string;
  controls: { name: string; uses: number; leadsTo: string | null }[];
}

export interface SourceFile {
  path: string;
  /** A letter for each: `y` if it has run, `n` if not, and a space if it holds no code. */
  lines: string;
  source: string | null;
}

export interface Session {
  script: string;
  outcome: "passed" | "failed" | "broken" | "error";
  attempts: { reason: string; run: string }[];
  steps: Step[];
  problems: string[];
  notes: { line: number; text: string }[];
  remarks: string[];
  explored: { seed: number; seconds: number; steps: number; states: number } | null;
}

export interface Line {
  line: number;
  text: string;
  outcome: StepOutcome | null;
}

export interface Step extends Line {
  ms: number;
  busy?: string[];
  healed?: { target: string; reason: string };
  scene: Scene;
}

export interface Scene {
  address: string | null;
  screenshot: number | null;
  changes: { listed: Change[]; unlisted: number };
  console: Said[];
  requests: Said[];
  unlisted: [messages: number, requests: number];
}

export interface Change {
  kind: "added" | "removed" | "changed";
  widget: string;
  between?: [was: string, now: string];
}

export interface Said {
  label: string;
  text: string;
  level: "info" | "warning" | "error";
}

export type Box = [x: number, y: number, width: number, height: number];

export interface Finding {
  rule: string;
  severity: Severity;
  message: string;
  target: string | null;
  facts: string[];
  address: string | null;
  repro: string | null;
  reproSteps: string[];
  waived: string | null;
  inBaseline: boolean;
  places: { session: number; script: string; line: number; lines: string }[];
  screenshot: number | null;
  box: Box | null;
}

export interface Rule {
  id: string;
  pack: string;
  severity: Severity;
  why: string;
  applied: number;
  failed: number;
  inconclusive: number;
}

/** Gives the address of a screenshot, or nothing if the page does not have it. */
export type Album = (number: number) => Promise<string | undefined>;
