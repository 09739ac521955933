// What `panel/state.rs` and `panel/widget.rs` write.

import type { Finding, Line, Rule, Screen } from "../../leet-report/page/story.d.ts";

export interface State {
  version: number;
  findingsVersion: number;
  script: string | null;
  isRecording: boolean;
  isPaused: boolean;
  isPicking: boolean;
  lines: Line[];
  editableFrom: number | null;
  /** The line that a replay takes next. */
  next: number | null;
  /** The finding that has paused it. */
  culprit: number | null;
  trouble: string | null;
  ruleFault: string | null;
  picks: number;
  picked: number | null;
  /** These two come only when they have changed. */
  findings: Finding[];
  rules: Rule[];
}

export interface Tree {
  rows: { handle: number; depth: number; caption: string; facts: string }[];
  isWhole: boolean;
}

export interface Untouched {
  screen: string;
  here: { handle: number; name: string }[];
  screens: Screen[];
}

export interface Card {
  handle: number;
  target: string;
  facts: string[];
  attributes: Record<string, string>;
  expects: string[];
  rule: { name: string; source: string };
}
