// Reports what a hand does while recording. It only listens, and leaves the meaning to the recorder.

import { currentMirror } from "./changes.js";
import { onTrusted, send, targetOf, tell } from "./channel.js";
import { isTop } from "./frames.js";
import { nodeBeforeInput, unsupported } from "./hand.js";
import { focusedElement, serialOf } from "./nodes.js";
import { listenToPresses } from "./pressing.js";
import { listenToScrolling } from "./scrolling.js";
import { listenToTyping } from "./typing.js";

/** What was last chosen or dropped, until the driver has asked the browser where each file lies. @type {File[]} */
let files = [];
/** @type {WeakSet<Element>} */
const watchedChoosers = new WeakSet();

export function listenToHand() {
  listenToPresses();
  listenToScrolling();
  listenToTyping();
  onTrusted("drop", (event) => gave(event.dataTransfer?.files, targetOf(event), true));
  // No listener or timer runs in a frame whose sandbox forbids scripts.
  setTimeout(() => send("hears"));
  onTrusted("blur", () => setTimeout(noticeFrameFocus));
  window.addEventListener(`${SETTINGS.bridge}-close`, () => send("closing"));
  window.addEventListener(`${SETTINGS.bridge}-dropper`, () =>
    unsupported("picking a colour from the screen"),
  );
  if (isTop) listenToWindow();
}

function listenToWindow() {
  let ratio = devicePixelRatio;
  onTrusted("resize", () => {
    send("resized", { width: innerWidth, height: innerHeight, zoomed: ratio !== devicePixelRatio });
    ratio = devicePixelRatio;
  });
  const navigation = /** @type {EventTarget | undefined} */ (Reflect.get(window, "navigation"));
  navigation?.addEventListener("navigate", (event) => {
    const traverses = Reflect.get(event, "navigationType") === "traverse";
    if (traverses && !Reflect.get(event, "userInitiated")) send("scriptTraversal");
  });
}

function noticeFrameFocus() {
  const focus = focusedElement();
  if (focus && currentMirror()?.hosts.has(focus)) send("frameFocused", { widget: serialOf(focus) });
}

/** A page may keep the field that opens a dialog outside its document. @param {unknown} field */
export function watchChooser(field) {
  if (!(field instanceof HTMLInputElement) || watchedChoosers.has(field)) return;
  watchedChoosers.add(field);
  field.addEventListener("input", ({ isTrusted }) => isTrusted && gave(field.files, field, false));
}

/** @param {FileList | null | undefined} list @param {Element} element @param {boolean} areDropped */
function gave(list, element, areDropped) {
  if (!list?.length) return;
  files = [...list];
  const widget = nodeBeforeInput(element)?.serial;
  tell("files", { names: files.map(({ name }) => name), widget, areDropped });
}

/** @param {number} index */
export function givenFile(index) {
  return files[index];
}
