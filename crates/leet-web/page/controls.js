// What the driver must know of a field, list or slider to operate it, and what no key can do to one.

import { elementOf } from "./changes.js";
import { isDateField, isEditingHost, isPicked, isSlider, isTextField, textIn } from "./fields.js";
import { focusedElement, serialOf } from "./nodes.js";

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
  return { focused: focusedElement() === element, dated: isPicked(element), shiftForNewLine };
}

/** Leaves the focus where a click on the field put it, if that takes text. @param {number} serial @returns {boolean} whether there is text to replace */
export function keepFocus(serial) {
  const [field, focus] = [elementOf(serial), focusedElement()];
  if (field instanceof HTMLElement && !(focus && (isTextField(focus) || isEditingHost(focus))))
    field.focus();
  const typedIn = focusedElement() ?? document.documentElement;
  return textIn(typedIn) !== "" || (isTextField(typedIn) && typedIn.validity.badInput);
}

/** How many characters are not selected. */
export function unselectedLength() {
  const field = focusedElement();
  if (!field || !isTextField(field) || field.selectionStart === null) return 0;
  return field.selectionStart === 0 && field.selectionEnd === field.value.length
    ? 0
    : [...field.value].length;
}

/** The keys for a date depend on the browser's own language, and a colour has none, so the value is set. @param {number} serial @param {string} value */
export function setDate(serial, value) {
  const field = elementOf(serial);
  if (!field || !isPicked(field)) return false;
  const trial = Object.assign(document.createElement("input"), { type: field.type, value });
  if (field.type === "color" ? trial.value !== value.toLowerCase() : !trial.value && value)
    return false;
  enter(field, value);
  return true;
}

/** @param {number} serial @param {number} number */
export function setNumber(serial, number) {
  const field = elementOf(serial);
  if (!field) return null;
  const [least, most] = isSlider(field)
    ? [field.min || 0, field.max || 100].map(Number)
    : [field.ariaValueMin ?? 0, field.ariaValueMax ?? 100].map(Number);
  if (number < least || number > most) return { beyond: [least, most] };
  if (!isSlider(field)) return { custom: { isUpright: field.ariaOrientation === "vertical" } };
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
  return {
    dropsDown: !list.multiple && list.size <= 1,
    isOpen: list.matches(":open"),
    presses: offered.indexOf(option),
  };
}

/** @param {number} serial */
export function numberOf(serial) {
  return parseFloat(elementOf(serial)?.ariaValueNow ?? "");
}

/** @param {number} serial */
export function focus(serial) {
  const element = elementOf(serial);
  if (element instanceof HTMLElement || element instanceof SVGElement) element.focus();
  return element === focusedElement();
}

/** Tab goes through the parts of a date before it leaves. */
export function dateInFocus() {
  const element = focusedElement();
  return element && isDateField(element) ? serialOf(element) : null;
}
