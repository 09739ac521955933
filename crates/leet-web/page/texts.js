// Selects text, and works the clipboard and storage, for the driver.

import { elementOf } from "./changes.js";
import { isTextField } from "./fields.js";
import { rangeOf } from "./selection.js";

/** Where on its element a text starts, and how far from there it ends. A field tells neither, so its text is selected here. @param {number} serial @param {string} text */
export function placeOfText(serial, text) {
  const element = elementOf(serial);
  if (!element) return null;
  if (isTextField(element)) {
    const start = element.value.indexOf(text);
    if (start < 0 || element.selectionStart === null) return "missing";
    element.focus();
    element.setSelectionRange(start, start + text.length);
    return "selected";
  }
  const rects = [...(rangeOf(element, text)?.getClientRects() ?? [])];
  const [first, last, own] = [rects[0], rects.at(-1), element.getBoundingClientRect()];
  if (!last) return "missing";
  // A press within a selection would drag it.
  if (getSelection()?.type === "Range") getSelection()?.collapseToStart();
  const [left, top] = [first.left + 1, first.top + first.height / 2];
  const point = (/** @type {number} */ x, /** @type {number} */ y) => ({
    x: Math.round(x),
    y: Math.round(y),
  });
  return {
    between: [
      point(left - own.x, top - own.y),
      point(last.right - 1 - left, last.top + last.height / 2 - top),
    ],
  };
}

/** A pointer that is a pixel off may take a narrow letter more or less. @param {number} serial @param {string} text */
export function mendSelection(serial, text) {
  const element = elementOf(serial);
  const range = element && rangeOf(element, text);
  if (!range || getSelection()?.toString() === text) return;
  const { startContainer, startOffset, endContainer, endOffset } = range;
  getSelection()?.setBaseAndExtent(startContainer, startOffset, endContainer, endOffset);
}

/** A page that is not secure has no way to read it. */
export async function readClipboard() {
  return (await navigator.clipboard?.readText().catch(() => null)) ?? null;
}

/** @param {string} text */
export async function writeClipboard(text) {
  if (isSecureContext)
    return navigator.clipboard.writeText(text).then(
      () => true,
      () => false,
    );
  const fill = (/** @type {ClipboardEvent} */ event) => {
    event.stopImmediatePropagation();
    event.preventDefault();
    event.clipboardData?.setData("text/plain", text);
  };
  window.addEventListener("copy", fill, { capture: true, once: true });
  return document.execCommand("copy");
}

/** @returns {Stored} */
export function readStorage() {
  try {
    return { local: Object.entries(localStorage), session: Object.entries(sessionStorage) };
  } catch {
    // A document with no origin has none.
    return { local: [], session: [] };
  }
}
