// Moves an element, with its labels, to a place where it still works.

import { labelsOf } from "./elements.js";

/** A region that is less than this many times as tall as the element offers no other place. */
const ROOM = 4;

/** @param {HTMLElement} element */
export function move(element) {
  const labels = labelsOf(element);
  const wrapper = labels.find((label) => label.contains(element));
  const parts = wrapper ? [wrapper] : [...labels, element];
  const place = document.createElement("div");
  place.style.cssText = "clear: both; display: flow-root";
  const cells = [...(element.closest("tr")?.cells ?? [])];
  const otherCell = cells.findLast((cell) => !cell.contains(element));
  if (otherCell) otherCell.append(place);
  else atFarEnd(regionOf(element), element, place);
  place.append(...parts);
}

/** @param {HTMLElement} element */
function regionOf(element) {
  const form = element.closest("form");
  if (form) return form;
  for (let outer = element.parentElement; outer; outer = outer.parentElement) {
    const isRoomy = outer.offsetHeight >= ROOM * element.offsetHeight;
    if (isRoomy && outer.matches("section, [id]")) return outer;
  }
  return document.body;
}

/** @param {HTMLElement} region @param {HTMLElement} element @param {HTMLElement} place */
function atFarEnd(region, element, place) {
  const [outer, inner] = [region.getBoundingClientRect(), element.getBoundingClientRect()];
  if (inner.top - outer.top <= outer.bottom - inner.bottom) region.append(place);
  else region.prepend(place);
}
