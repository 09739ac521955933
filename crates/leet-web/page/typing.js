// Reports a hand's keys, and the edits that it makes by any means.

import { currentMirror } from "./changes.js";
import { onTrusted, targetOf, tell } from "./channel.js";
import { isDateField, isEditor, isPicked, isTextField, textIn } from "./fields.js";
import { hand, modifiersOf, nodeBeforeInput, unsupported } from "./hand.js";
import { focusedElement, serialOf } from "./nodes.js";
import { isSliding } from "./pressing.js";
import { endScrolling } from "./scrolling.js";

const NOT_KEYS =
  /^(Shift|Control|Alt|AltGraph|Meta|OS|Super|Hyper|Fn|\w+Lock|Dead|Process|Compose|Unidentified)$/;
/** The browser acts on these itself, unless the page prevents it. */
const BROWSER_KEYS =
  /^(Alt\+(ArrowLeft|ArrowRight|Home|d)|(Control\+|Shift\+)?F(5|6|11|12)|(Control|Meta)\+((Shift\+)?([-+=[\]\ddefghjklnopqrstw]|Tab|Page\w+)|Shift\+i)|Browser\w+)$/;

const CHOOSING_KEYS = /^(Enter|Tab|Arrow\w+)$/;
const PASTE_KEYS = /^((Control|Meta)\+(Shift\+)?v|Shift\+Insert)$/;
const COPY_KEYS = /^(Control|Meta)\+[cx]$/;

/** @type {Element | undefined} */
let editing;
/** All that was typed in the field that was last edited, while that is all that was done to it. @type {string | undefined} */
let typed;
/** Whether the key that is down has been reported as text in an editor. */
let keyWrote = false;
/** Whether the clipboard holds what a recorded key put there, so that a replay will have it too. */
let isCopyRecorded = false;
/** Whether the key that is down has been reported, and pastes. */
let keyPastes = false;
let isComposing = false;
/** The field whose edit the browser has announced, as it does not for one by a script. @type {Element | undefined} */
let announced;
let isKeyDown = false;
/** Where the last key went. @type {Element | undefined} */
let keyedIn;

export function listenToTyping() {
  onTrusted("keydown", keyPressed);
  onTrusted("keyup", () => {
    isKeyDown = keyWrote = keyPastes = false;
    tell("keyUp");
  });
  onTrusted("beforeinput", aboutToEdit);
  onTrusted("input", edited);
  onTrusted("compositionstart", () => (isComposing = true));
  // Chromium does not mark this one as trusted.
  window.addEventListener("compositionend", composed, true);
  onTrusted("paste", pasted);
  // The tester may copy something else in another program.
  onTrusted("blur", ({ target }) => target === window && (isCopyRecorded = false));
}

/** Whether all that is done to it shows in its text. @param {Element} element */
function isPlainField(element) {
  return isTextField(element) && !isEditor(element);
}

/** @param {Element} editor @param {string} text */
function write(editor, text) {
  nodeBeforeInput(editor);
  hand.typingIn = editor;
  tell("write", { text });
}

/** @param {CompositionEvent} event */
function composed(event) {
  const element = targetOf(event);
  if (isEditor(element) && event.data && isComposing) write(element, event.data);
  isComposing = false;
}

/** @param {ClipboardEvent} event */
function pasted(event) {
  const [element, text] = [
    focusedElement() ?? targetOf(event),
    event.clipboardData?.getData("text/plain"),
  ];
  // On Linux the middle button pastes too, wherever it is pressed.
  if (keyPastes || !(isKeyDown || isTextField(element) || isEditor(element))) return;
  const focus = nodeBeforeInput(element)?.serial;
  const report = () =>
    text ? tell("paste", { focus, text }) : unsupported("pasting what is not text");
  if (isPlainField(element)) setTimeout(() => event.defaultPrevented && report());
  else report();
}

/** @param {KeyboardEvent} event */
function keyPressed(event) {
  const element = targetOf(event);
  // Picking a suggestion of the browser sends a key event that has no key.
  if (!event.key || event.isComposing || NOT_KEYS.test(event.key)) return;
  const held = modifiersOf(event);
  const isCharacter = [...event.key].length === 1;
  const plain = isCharacter && held.every((name) => name === "Shift");
  const chord = plain
    ? event.key
    : [...held, isCharacter ? event.key.toLowerCase() : event.key].join("+");
  endScrolling();
  isKeyDown = true;
  keyedIn = element;
  keyWrote = plain && isEditor(element);
  if (keyWrote) return write(element, event.key);
  if (COPY_KEYS.test(chord)) isCopyRecorded = !isPlainField(element);
  keyPastes = PASTE_KEYS.test(chord) && isCopyRecorded && !isPlainField(element);
  if (PASTE_KEYS.test(chord) && !keyPastes) return;
  // The browser's own widgets turn keys into a new value, which is what gets reported.
  if (element instanceof HTMLSelectElement || isDateField(element)) {
    const passedOn =
      element instanceof HTMLSelectElement ? /^(Tab|Escape)$/ : /^(Enter|Escape|Tab)$/;
    if (!passedOn.test(event.key)) return;
  }
  const report = () => {
    if (!plain && !/^(Backspace|Delete|Arrow(Left|Right))$/.test(event.key))
      hand.typingIn = undefined;
    const rest = CHOOSING_KEYS.test(chord) && hand.movedOnto && nodeBeforeInput(hand.movedOnto);
    if (rest) tell("rest", { widget: rest.serial });
    hand.movedOnto = undefined;
    tell("keyDown", { chord, focus: nodeBeforeInput(element)?.serial });
    if (plain && isTextField(element)) hand.typingIn = element;
    hand.entered = undefined;
  };
  if (BROWSER_KEYS.test(chord)) setTimeout(() => event.defaultPrevented && report());
  // Tab goes through the parts of a date, and only the one that leaves it is a step.
  else if (isDateField(element) && event.key === "Tab")
    setTimeout(() => focusedElement() !== element && report());
  else report();
}

/** A mask makes the field's value differ from the keys, and a replay needs the keys. @param {InputEvent} event */
function aboutToEdit(event) {
  const element = (announced = targetOf(event));
  if (element !== editing) typed = undefined;
  if (isEditor(element)) {
    const text = event.inputType === "insertText" && !keyWrote && !isComposing && event.data;
    return text ? write(element, text) : undefined;
  }
  nodeBeforeInput(element);
  hand.typingIn = editing = element;
  if (!isTextField(element)) return;
  const { selectionStart, selectionEnd, value } = element;
  if (selectionStart === 0 && selectionEnd === value.length) typed = "";
  else if (selectionStart !== value.length) typed = undefined;
  const adds = event.inputType === "insertText" && event.data !== null;
  typed = adds && typed !== undefined ? typed + event.data : undefined;
}

/** @param {Event} event */
function edited(event) {
  const element = targetOf(event);
  if (element instanceof HTMLSelectElement) {
    hand.typingIn = undefined;
    const widget = nodeBeforeInput(element)?.serial;
    tell("choose", { widget, options: [...element.selectedOptions].map(serialOf) });
  } else if (isPlainField(element)) {
    // Undo works on the whole page, by a history that a replay does not have.
    const isUndo = event instanceof InputEvent && event.inputType.startsWith("history");
    const isByHand = element === announced || (isKeyDown && (element === keyedIn || isUndo));
    announced = undefined;
    if (event instanceof InputEvent && !isByHand) return;
    if (isUndo && currentMirror()?.nodes.get(element)?.facts.value === textIn(element)) return;
    const isKey =
      element === editing && event instanceof InputEvent && event.inputType === "insertText";
    typed = isKey ? typed : undefined;
    tell("edit", { widget: serialOf(element), text: typed ?? textIn(element) });
  } else if (isSliding(element) || isPicked(element)) {
    tell("set", { widget: serialOf(element), value: element.value });
  }
}

/** A replay's typing leaves another history than the hand's, and a `type` step says what the hand's undoing gave. */
export function keepUndoFromOtherFields() {
  let focus = focusedElement();
  onTrusted("keydown", () => (focus = focusedElement()));
  /** @param {InputEvent} event */
  const guard = (event) => {
    const isInText = focus && (isTextField(focus) || isEditor(focus));
    if (event.inputType.startsWith("history") && !isInText && !isEditor(targetOf(event)))
      event.preventDefault();
  };
  onTrusted("beforeinput", guard, false);
}
