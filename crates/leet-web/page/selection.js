// The text that is selected, and where a given text is.

import { isEditingHost, isTextField } from "./fields.js";
import { flatParent, focusedElement, lineage } from "./nodes.js";

const LONGEST_SELECTION = 10_000;

/** @returns {Selected | undefined} */
export function currentSelection() {
  const focus = focusedElement();
  const selected = (
    /** @type {Element | null | undefined} */ holder,
    /** @type {string} */ text,
  ) => (holder && text ? { holder, text: text.slice(0, LONGEST_SELECTION) } : undefined);
  if (focus && isTextField(focus))
    return selected(focus, focus.value.slice(focus.selectionStart ?? 0, focus.selectionEnd ?? 0));
  const selection = getSelection();
  if (selection?.type !== "Range") return undefined;
  const around = selection.getRangeAt(0).commonAncestorContainer;
  const holder = around instanceof Element ? around : flatParent(around);
  const editor = focus && isEditingHost(focus) && !lineage(holder).includes(focus) ? focus : holder;
  return selected(editor, selection.toString());
}

/** The first place where an element shows a text, whatever its white space. @param {Element} element @param {string} text */
export function rangeOf(element, text) {
  const walker = document.createTreeWalker(element, NodeFilter.SHOW_TEXT);
  /** @type {Text[]} */
  const nodes = [];
  while (walker.nextNode()) nodes.push(/** @type {Text} */ (walker.currentNode));
  const words = text
    .split(/\s+/)
    .map((word) =>
      word.replace(/[^\w]/g, (sign) => `\\u${sign.charCodeAt(0).toString(16).padStart(4, "0")}`),
    );
  const found = new RegExp(words.join("\\s+")).exec(nodes.map(({ data }) => data).join(""));
  if (!found) return undefined;
  const [range, start, end] = [new Range(), found.index, found.index + found[0].length];
  let before = 0;
  for (const node of nodes) {
    const after = before + node.length;
    if (before <= start && start < after) range.setStart(node, start - before);
    if (before < end && end <= after) range.setEnd(node, end - before);
    before = after;
  }
  return range;
}
