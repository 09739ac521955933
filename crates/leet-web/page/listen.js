// Reports what a hand does while recording. It only listens, and leaves the meaning to the recorder.

import { currentMirror, drainMutations, flush, onMutations } from "./changes.js";
import { onTrusted, send, targetOf } from "./channel.js";
import { isDateField, isEditingHost, isSlider, isTextField, textIn } from "./fields.js";
import { isOnBackdrop, lineage, serialOf } from "./nodes.js";

/** How long after the pointer enters an element a change counts as that element's doing. */
const HOVER_INTENT = 500;
const FORMATTING = "a, b, code, em, h1, h2, h3, i, img, li, strong, u";
const LARGEST_ICON = 48;
const LONG_PRESS = 800;
const SCROLL_REPORTS_APART = 500;
const NOT_KEYS =
  /^(Shift|Control|Alt|AltGraph|Meta|OS|Super|Hyper|Fn|\w+Lock|Dead|Process|Compose|Unidentified)$/;
/** The browser acts on these itself, unless the page prevents it. */
const BROWSER_KEYS =
  /^(Alt\+(ArrowLeft|ArrowRight|Home|d)|(Control\+|Shift\+)?F(5|6|11|12)|(Control|Meta)\+(Shift\+)?[lrtwnqij[\]]|Browser\w+)$/;

/** The field that is being typed in, whose state before the first key the driver already has. @type {Element | undefined} */
let typingIn;
/** @type {{ element: Element, at: number } | undefined} */
let entered;
/** For an element that was added or changed, the one that the pointer had just entered. @type {WeakMap<Node, Element>} */
let causes = new WeakMap();
/** @type {Element | undefined} */
let editing;
/** All that was typed in the field that was last edited, while that is all that was done to it. @type {string | undefined} */
let typed;
/** The last press, and what a click would not say about it. @type {{ at: number, remark?: string } | undefined} */
let press;
/** The browser's own slider that the pointer holds. @type {HTMLInputElement | undefined} */
let sliding;
let mutations = 0;
let lastScroll = -Infinity;

/** @param {string} what */
function unsupported(what) {
  send("unsupported", { what });
}

/** Brings the driver up to date, so that input carries its widget as it was just before. @param {Element} element */
function widgetBeforeInput(element) {
  if (element !== typingIn) flush();
  return currentMirror()?.nodeAround(element)?.serial;
}

export function listenToHand() {
  onTrusted(
    "pointerover",
    (event) => (entered = { element: targetOf(event), at: performance.now() }),
  );
  onMutations(noteCauses);
  onTrusted("pointerdown", pressed);
  onTrusted("pointerup", released);
  onTrusted("dblclick", doubleClicked);
  onTrusted("dragstart", () => send("drag"));
  onTrusted(
    "drop",
    ({ dataTransfer }) => dataTransfer?.files.length && unsupported("dropping a file"),
  );
  onTrusted("wheel", wheeled);
  onTrusted("keydown", keyPressed);
  onTrusted("keyup", () => send("keyUp"));
  onTrusted("beforeinput", aboutToEdit);
  onTrusted("input", edited);
  onTrusted("blur", () => setTimeout(noticeFrameFocus));
  onTrusted("resize", () => send("resized", { width: innerWidth, height: innerHeight }));
  const navigation = /** @type {EventTarget | undefined} */ (Reflect.get(window, "navigation"));
  navigation?.addEventListener("navigate", (event) => {
    const traverses = Reflect.get(event, "navigationType") === "traverse";
    if (traverses && !Reflect.get(event, "userInitiated")) send("scriptTraversal");
  });
}

/** @param {MutationRecord[]} records */
function noteCauses(records) {
  mutations += records.length;
  if (!entered || performance.now() - entered.at > HOVER_INTENT) return;
  for (const { type, target, addedNodes } of records) {
    for (const node of type === "attributes" ? [target] : addedNodes) {
      if (!causes.has(node)) causes.set(node, entered.element);
    }
  }
}

/** @param {MouseEvent} event */
function pointOf({ pageX, pageY }) {
  return { x: pageX, y: pageY };
}

/** @param {PointerEvent} event */
function pressed(event) {
  const element = targetOf(event);
  sliding = undefined;
  if (event.button === 1) return unsupported("a middle click");
  if (event.button === 2) return rightClicked(event, element);
  if (event.button !== 0) return;
  if (isOnScrollBar(event, element)) return send("scroll");
  const held = modifiersOf(event);
  if (held.length > 0 && !element.closest("select") && !isTextField(element)) {
    return unsupported(`a click with ${held.join("+")} held`);
  }
  typingIn = undefined;
  if (hidesItsContent(element)) return unsupported("a click within a closed shadow root");
  const widget = widgetBeforeInput(
    isOnBackdrop(element, event.clientX, event.clientY) ? document.documentElement : element,
  );
  if (isSlider(element) && !element.disabled) {
    sliding = element;
    return;
  }
  press = {
    at: event.timeStamp,
    remark: isBar(element) ? "where along its widget the last click was" : undefined,
  };
  const cause = lineage(element)
    .map((outer) => causes.get(outer))
    .find(Boolean);
  causes = new WeakMap();
  entered = undefined;
  if (widget) send("press", { widget, at: pointOf(event), entered: cause && serialOf(cause) });
}

/** @param {PointerEvent} event @param {Element} element */
function rightClicked(event, element) {
  const held = modifiersOf(event);
  if (held.length > 0) return unsupported(`a right click with ${held.join("+")} held`);
  if (hidesItsContent(element)) return unsupported("a right click within a closed shadow root");
  typingIn = undefined;
  const widget = widgetBeforeInput(element);
  if (widget) send("rightClick", { widget });
}

/** @param {PointerEvent} event */
function released(event) {
  if (event.button !== 0) return;
  sliding = undefined;
  send("release", { at: pointOf(event) });
  const element = targetOf(event);
  const isLong =
    press &&
    event.timeStamp - press.at > LONG_PRESS &&
    !isTextField(element) &&
    !element.closest("select");
  const remark = isLong ? "how long the last press was held" : press?.remark;
  press = undefined;
  if (remark) unsupported(remark);
}

/** @param {Element} element */
function hidesItsContent(element) {
  const isCustom = element.localName.includes("-") && element.matches(":defined");
  const isIcon = element.clientWidth <= LARGEST_ICON && element.clientHeight <= LARGEST_ICON;
  return (
    isCustom &&
    !isIcon &&
    !element.shadowRoot &&
    !element.hasChildNodes() &&
    !element.closest("a, button")
  );
}

/** A long, thin element with no text or role, such as a track's progress. @param {Element} element */
function isBar(element) {
  const { clientWidth, clientHeight } = element;
  const isThin = clientHeight > 0 && clientHeight <= LARGEST_ICON && clientWidth > 4 * clientHeight;
  return (
    isThin &&
    !element.textContent?.trim() &&
    !element.closest("a, button, input, label, select, textarea, [role], [contenteditable]")
  );
}

/** @param {PointerEvent} event @param {Element} element */
function isOnScrollBar(event, element) {
  const { clientWidth, clientHeight, scrollWidth, scrollHeight } = element;
  const ofWindow = element === document.documentElement;
  const [x, y] = ofWindow ? [event.clientX, event.clientY] : [event.offsetX, event.offsetY];
  if (!ofWindow && !/auto|scroll/.test(getComputedStyle(element).overflow)) return false;
  return (
    (scrollHeight > clientHeight && (x >= clientWidth || x < 0)) ||
    (scrollWidth > clientWidth && y >= clientHeight)
  );
}

function doubleClicked() {
  drainMutations();
  const before = mutations;
  setTimeout(() => send("doubleClick", { answered: mutations > before }));
}

/** @param {WheelEvent} event */
function wheeled(event) {
  entered = undefined;
  if (performance.now() - lastScroll < SCROLL_REPORTS_APART) return;
  lastScroll = performance.now();
  setTimeout(() =>
    event.defaultPrevented ? unsupported("turning the wheel, which the page uses") : send("scroll"),
  );
}

/** @param {KeyboardEvent | MouseEvent} event */
function modifiersOf(event) {
  // Some systems report AltGr, which only picks a character, as Control and Alt.
  const names = event.getModifierState("AltGraph")
    ? ["Shift"]
    : ["Control", "Alt", "Meta", "Shift"];
  return names.filter((name) => event.getModifierState(name));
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
  if (isDateField(element) && event.key === "Tab")
    return unsupported("Tab within a date or time field");
  // The browser's own widgets turn keys into a new value, which is what gets reported.
  if (element instanceof HTMLSelectElement || isDateField(element)) {
    const passedOn = element instanceof HTMLSelectElement ? /^(Tab|Escape)$/ : /^(Enter|Escape)$/;
    if (!passedOn.test(event.key)) return;
  }
  const report = () => {
    if (!plain && !/^(Backspace|Delete|Arrow(Left|Right))$/.test(event.key)) typingIn = undefined;
    send("keyDown", { chord, focus: widgetBeforeInput(element) });
    if (plain && isTextField(element)) typingIn = element;
    entered = undefined;
  };
  if (BROWSER_KEYS.test(chord)) setTimeout(() => event.defaultPrevented && report());
  else report();
}

/** A mask makes the field's value differ from the keys, and a replay needs the keys. @param {InputEvent} event */
function aboutToEdit(event) {
  const element = targetOf(event);
  if (element !== editing) typed = undefined;
  if (element !== editing && isEditingHost(element) && element.querySelector(FORMATTING)) {
    unsupported(
      "the formatting that is already in the next step's field, which a replay types over",
    );
  }
  widgetBeforeInput(element);
  typingIn = editing = element;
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
    typingIn = undefined;
    const widget = widgetBeforeInput(element);
    send("choose", { widget, options: [...element.selectedOptions].map(serialOf) });
  } else if (element === sliding) {
    send("set", { widget: serialOf(element), number: sliding.valueAsNumber });
  } else if (event instanceof InputEvent && event.inputType.startsWith("format")) {
    if (typingIn === element) unsupported("formatting text");
  } else if (isTextField(element) || (isEditingHost(element) && typingIn === element)) {
    const keys =
      element === editing && event instanceof InputEvent && event.inputType === "insertText"
        ? typed
        : undefined;
    typed = keys;
    send("edit", { widget: serialOf(element), text: keys ?? textIn(element) });
  } else if (element instanceof HTMLInputElement && /^(color|file)$/.test(element.type)) {
    unsupported(element.type === "file" ? "choosing a file" : "choosing a colour");
  }
}

function noticeFrameFocus() {
  if (document.activeElement instanceof HTMLIFrameElement) unsupported("input inside a frame");
}
