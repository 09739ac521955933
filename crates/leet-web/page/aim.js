// Finds where a real pointer reaches a widget, and makes sure that a press goes nowhere else.

import { currentMirror } from "./changes.js";
import { onTrusted, send, targetOf } from "./channel.js";
import { isDateField, isEditingHost, isSlider, isTextField, textIn } from "./fields.js";
import { elementAt, focusedElement, isOnBackdrop, lineage } from "./nodes.js";
import { nextFrame } from "./settle.js";

/** @typedef {{ x: number, y: number, fit: number }} Spot */

/** How well a hit reaches the widget. One inside a control of its own is a last resort. */
const FIT = { none: 0, innerControl: 1, direct: 2 };
const FRACTIONS = [0.5, 0.25, 0.75, 0.05, 0.95];
const RECTS_TRIED = 4;
/** @type {ScrollLogicalPosition[]} */
const ALIGNMENTS = ["center", "end", "start"];

/** The press that is about to come. @type {{ element: Element, fit: number, verdict?: boolean } | undefined} */
let expected;

/** @param {number} serial */
function elementOf(serial) {
  const element = currentMirror()?.bySerial.get(serial)?.element;
  return element?.isConnected ? element : undefined;
}

/** @param {number} serial @param {boolean} willPress */
export async function aim(serial, willPress) {
  expected = undefined;
  const element = elementOf(serial);
  if (!element) return "gone";
  let found = search(element);
  for (const block of ALIGNMENTS) {
    if (found.spot) break;
    for (const face of facesOf(element)) {
      face.scrollIntoView({ block, inline: "nearest", behavior: "instant" });
      if (search(element).spot) break;
    }
    // Headers that stick or shrink answer a scroll in the next frame.
    await nextFrame();
    await nextFrame();
    found = search(element);
  }
  if (!element.isConnected) return "gone";
  if (!found.spot) {
    return found.cover
      ? { covered: currentMirror()?.nodeAround(found.cover)?.serial ?? null }
      : "outOfView";
  }
  if (willPress) expected = { element, fit: found.spot.fit };
  return { at: found.spot };
}

/** The element, and the labels that stand in for it. @param {Element} element */
function facesOf(element) {
  return [element, ...(element instanceof HTMLInputElement ? (element.labels ?? []) : [])];
}

/** @param {Element} element @returns {{ spot?: Spot, cover?: Element }} */
function search(element) {
  /** @type {{ spot?: Spot, cover?: Element }} */
  const found = {};
  // A click on a container, such as a backdrop, means one beside its content.
  const node = currentMirror()?.nodes.get(element);
  const isRoot = element === document.documentElement;
  const wantsBlank =
    isRoot ||
    (node?.facts.role === "generic" && !node.facts.patterns) ||
    node?.facts.role === "dialog";
  for (const { x, y } of points(element)) {
    const hit = elementAt(x, y);
    const isBlank =
      hit === element || (isRoot && hit && (hit === document.body || isOnBackdrop(hit, x, y)));
    if (wantsBlank && isBlank) return { spot: { x, y, fit: FIT.direct } };
    const fit = hit ? fitOf(hit, element) : FIT.none;
    if (fit > (found.spot?.fit ?? FIT.none)) found.spot = { x, y, fit };
    if (fit === FIT.direct && !wantsBlank) break;
    // An ancestor shows where the element is clipped, and covers nothing.
    if (hit && !lineage(element).includes(hit)) found.cover ??= hit;
  }
  return found;
}

/** Points of the element within the viewport, the middle first. @param {Element} element */
function* points(element) {
  if (element === document.documentElement)
    return yield* pointsIn([new DOMRect(0, 0, innerWidth, innerHeight)]);
  yield* pointsIn(element.getClientRects());
  const content = document.createRange();
  content.selectNodeContents(element);
  yield* pointsIn(content.getClientRects());
  for (const label of facesOf(element).slice(1)) yield* pointsIn(label.getClientRects());
}

/** @param {Iterable<DOMRect>} rects */
function* pointsIn(rects) {
  for (const rect of [...rects].slice(0, RECTS_TRIED)) {
    const [left, right] = [Math.max(rect.left, 0), Math.min(rect.right, innerWidth)];
    const [top, bottom] = [Math.max(rect.top, 0), Math.min(rect.bottom, innerHeight)];
    if (right - left < 1 || bottom - top < 1) continue;
    for (const down of FRACTIONS) {
      for (const across of FRACTIONS)
        yield { x: left + (right - left) * across, y: top + (bottom - top) * down };
    }
  }
}

/** @param {Element} hit @param {Element} element */
function fitOf(hit, element) {
  let fit = FIT.direct;
  for (const outer of lineage(hit)) {
    if (outer === element) return fit;
    if (outer instanceof HTMLLabelElement && outer.control === element)
      return fit === FIT.direct ? fit : FIT.none;
    const facts = currentMirror()?.nodes.get(outer)?.facts;
    if (facts?.patterns || facts?.labelFor) fit = FIT.innerControl;
  }
  const passesThrough = getComputedStyle(element).pointerEvents === "none";
  if (
    passesThrough &&
    lineage(element).slice(0, 3).includes(hit) &&
    !element.matches("a, button, input")
  ) {
    return FIT.innerControl;
  }
  return isDecorationOf(hit, element) ? FIT.innerControl : FIT.none;
}

/** A placeholder or a drawn box that lies over a field, within its wrapper. @param {Element} hit @param {Element} field */
function isDecorationOf(hit, field) {
  const wrapper = field.parentElement;
  if (!(field instanceof HTMLInputElement) || !wrapper?.contains(hit) || hit === wrapper)
    return false;
  const isSmall = hit.getBoundingClientRect().height <= 3 * Math.max(field.offsetHeight, 16);
  return isSmall && wrapper.querySelectorAll("a, button, input, select, textarea").length === 1;
}

/** The page can change between aiming and pressing. A press that would miss is held back whole. */
export function guardPresses() {
  for (const type of /** @type {const} */ ([
    "pointerdown",
    "mousedown",
    "pointerup",
    "mouseup",
    "click",
    "dblclick",
    "auxclick",
    "contextmenu",
  ])) {
    onTrusted(type, guard, false);
  }
}

/** @param {Event} event */
function guard(event) {
  if (!expected) return;
  if (expected.verdict === undefined && event.type === "pointerdown") {
    expected.verdict = fitOf(targetOf(event), expected.element) >= expected.fit;
    send("landed", { hit: expected.verdict });
  }
  if (expected.verdict !== false) return;
  event.stopImmediatePropagation();
  event.preventDefault();
}

export function stopGuarding() {
  expected = undefined;
}

/** Clicks as an assistive tool does. @param {number} serial */
export function invoke(serial) {
  const element = elementOf(serial);
  const click = new PointerEvent("click", { bubbles: true, cancelable: true, composed: true });
  element?.dispatchEvent(click);
  return element !== undefined;
}

/** What typing into a field will take. @param {number} serial */
export function inspectField(serial) {
  const element = elementOf(serial);
  if (!element) return null;
  const shiftForNewLine = element instanceof HTMLTextAreaElement;
  return { focused: focusedElement() === element, dated: isDateField(element), shiftForNewLine };
}

/** Leaves the focus where a click on the field put it, if that takes text. @param {number} serial @returns {boolean} whether there is text to replace */
export function keepFocus(serial) {
  const [field, focus] = [elementOf(serial), focusedElement()];
  if (field instanceof HTMLElement && !(focus && (isTextField(focus) || isEditingHost(focus))))
    field.focus();
  const typedIn = focusedElement() ?? document.documentElement;
  return textIn(typedIn) !== "" || (isTextField(typedIn) && typedIn.validity.badInput);
}

/** How many characters are not selected, once the page has had a frame in which to move the caret. */
export async function unselectedLength() {
  await nextFrame();
  const field = focusedElement();
  if (!field || !isTextField(field) || field.selectionStart === null) return 0;
  return field.selectionStart === 0 && field.selectionEnd === field.value.length
    ? 0
    : [...field.value].length;
}

/** The keys for a date depend on the browser's own language, so its value is set. @param {number} serial @param {string} value */
export function setDate(serial, value) {
  const field = elementOf(serial);
  if (!field || !isDateField(field)) return false;
  const trial = Object.assign(document.createElement("input"), { type: field.type, value });
  if (trial.value === "" && value !== "") return false;
  enter(field, value);
  return true;
}

/** @param {number} serial @param {number} number */
export function setNumber(serial, number) {
  const field = elementOf(serial);
  if (!field) return null;
  if (!isSlider(field)) return "noRange";
  const [least, most] = [Number(field.min || 0), Number(field.max || 100)];
  if (number < least || number > most) return { beyond: [least, most] };
  enter(field, String(number));
  return "done";
}

/** @param {HTMLInputElement} field @param {string} value */
function enter(field, value) {
  field.focus();
  field.value = value;
  field.dispatchEvent(new Event("input", { bubbles: true, composed: true }));
  field.dispatchEvent(new Event("change", { bubbles: true }));
}

/** How many arrow presses lead from the top of a drop-down list to an option. @param {number} serial @param {number} optionSerial */
export function inspectList(serial, optionSerial) {
  const [list, option] = [elementOf(serial), elementOf(optionSerial)];
  if (!(list instanceof HTMLSelectElement) || !(option instanceof HTMLOptionElement)) return null;
  const shown = (/** @type {Element | null} */ each) =>
    !each || getComputedStyle(each).display !== "none";
  const offered = [...list.options].filter(
    (each) => !each.matches(":disabled") && shown(each) && shown(each.parentElement),
  );
  if (!offered.includes(option)) return null;
  return { dropsDown: !list.multiple && list.size <= 1, presses: offered.indexOf(option) };
}
