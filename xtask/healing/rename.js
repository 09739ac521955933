// Gives an element another accessible name, at the place that its name comes from.

import { labelsOf } from "./elements.js";

/** @param {HTMLElement} element @param {string} name */
export function rename(element, name) {
  const [label] = labelsOf(element);
  if (element.ariaLabel) element.ariaLabel = name;
  else if (label) reword(label, name);
  else if (element.matches("input[type=submit]")) element.setAttribute("value", name);
  else if (element.matches("[placeholder]")) element.setAttribute("placeholder", name);
  else reword(element, name);
}

/** Keeps the markup, to which a framework may hold references. @param {HTMLElement} element @param {string} name */
function reword(element, name) {
  const walker = document.createTreeWalker(element, NodeFilter.SHOW_TEXT);
  const texts = [];
  while (walker.nextNode()) {
    const text = walker.currentNode;
    if (text.nodeValue?.trim() && !text.parentElement?.closest("select")) texts.push(text);
  }
  const picture = element.querySelector("img");
  if (texts.length > 0) texts.forEach((text, index) => (text.nodeValue = index === 0 ? name : ""));
  else if (picture) picture.alt = name;
  else element.title = name;
}
