// What kind of field an element is.

const TYPED = new Set("email number password search tel text url".split(" "));
const DATED = new Set("date datetime-local month time week".split(" "));
const LARGEST_SPECK = 10;
// Not `new-password`, which pages put on all kinds of field to stop the browser filling them in.
const SECRET_PURPOSE = /current-password|cc-number|cc-csc|one-time-code/;
const CODE =
  /(verification|security|confirmation|authentication|one.time|sms|login) code|2fa|two.factor/i;
const FEWEST_BOXES = 4;
const SECRET_NAME = new RegExp(SETTINGS.secretName, "i");

/** A password stays secret when the page shows it. @type {WeakSet<Element>} */
const secrets = new WeakSet();

/** @param {Element} element @returns {element is HTMLInputElement} */
export function isDateField(element) {
  return element instanceof HTMLInputElement && DATED.has(element.type);
}

/** Whether its value comes from a picker of the browser's. @param {Element} element @returns {element is HTMLInputElement} */
export function isPicked(element) {
  return (
    element instanceof HTMLInputElement && (DATED.has(element.type) || element.type === "color")
  );
}

/** An editor keeps its content itself, and may take its keys through a speck of a field. @param {Element} element */
export function isEditor(element) {
  if (!(element instanceof HTMLTextAreaElement)) return isEditingHost(element);
  const { offsetWidth } = element;
  return (
    offsetWidth > 0 && (offsetWidth <= LARGEST_SPECK || getComputedStyle(element).opacity === "0")
  );
}

/** @param {Element} element @returns {element is HTMLInputElement} */
export function isSlider(element) {
  return element instanceof HTMLInputElement && element.type === "range";
}

/** @param {Element} element @returns {element is HTMLInputElement | HTMLTextAreaElement} */
export function isTextField(element) {
  if (element instanceof HTMLInputElement)
    return TYPED.has(element.type) || DATED.has(element.type);
  return element instanceof HTMLTextAreaElement;
}

/** @param {Element} element @returns {element is HTMLElement} */
export function isEditingHost(element) {
  if (element === document.body && document.designMode === "on") return true;
  return (
    element instanceof HTMLElement &&
    element.hasAttribute("contenteditable") &&
    element.isContentEditable &&
    !element.parentElement?.isContentEditable
  );
}

/** @param {Element} element */
export function textIn(element) {
  if (isTextField(element)) return element.value;
  // Editors keep a last line break and no-break spaces only so that the caret has somewhere to be.
  return isEditingHost(element)
    ? element.innerText.replace(/\n$/, "").replaceAll("\u00a0", " ")
    : "";
}

/** @param {Element} element */
export function rememberSecret(element) {
  secrets.add(element);
}

/** @param {Element} element @param {CSSStyleDeclaration} style */
export function isSecret(element, style) {
  if (secrets.has(element)) return true;
  if (!(element instanceof HTMLInputElement) || !TYPED.has(element.type)) return false;
  const secret =
    saysSecret(element) ||
    isBoxOfCode(element) ||
    !["", "none"].includes(style.getPropertyValue("-webkit-text-security"));
  if (secret) secrets.add(element);
  return secret;
}

/** @param {HTMLInputElement} field */
function saysSecret(field) {
  return (
    field.type === "password" ||
    SECRET_PURPOSE.test(field.getAttribute("autocomplete") ?? "") ||
    [field.name, field.id, field.computedName ?? ""].some((name) => SECRET_NAME.test(name))
  );
}

/** One of a row of boxes for one character each, of which only the first or the group may say what it is for. @param {HTMLInputElement} field */
function isBoxOfCode(field) {
  let group = field.maxLength === 1 ? field.parentElement : null;
  for (let depth = 0; group && depth < 3; depth++, group = group.parentElement) {
    const boxes = [...group.querySelectorAll("input")];
    if (boxes.filter(({ maxLength }) => maxLength === 1).length < FEWEST_BOXES) continue;
    const words = `${group.computedName} ${group.parentElement?.computedName} ${field.computedName}`;
    return boxes.some(saysSecret) || SECRET_NAME.test(words) || CODE.test(words);
  }
  return false;
}

/** All that can change in a field with no mutation, or nothing for another element. @param {Element} element */
export function fieldState(element) {
  if (element instanceof HTMLSelectElement) {
    const chosen = element.multiple
      ? [...element.selectedOptions].map((option) => option.index)
      : "";
    return `${element.validity.valid}${element.selectedIndex} ${chosen}`;
  }
  if (element instanceof HTMLTextAreaElement) return `${element.validity.valid}${element.value}`;
  if (!(element instanceof HTMLInputElement)) return "";
  return `${element.validity.valid}${element.checked}${element.indeterminate}${element.value}`;
}
