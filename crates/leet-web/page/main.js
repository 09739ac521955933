// Runs in an isolated world of each document, which the page's own code cannot reach. The driver calls `leet.*`.

import { aim, aimThrough, bringIntoView, guardPresses, stopGuarding } from "./aim.js";
import { elementOf, flush, inherit, serialOfHost, suspect, watchPage } from "./changes.js";
import { onTrusted } from "./channel.js";
import {
  dateInFocus,
  focus,
  inspectField,
  inspectList,
  invoke,
  keepFocus,
  numberOf,
  setDate,
  setNumber,
  unselectedLength,
} from "./controls.js";
import { givenFile, listenToHand, watchChooser } from "./listen.js";
import { beginSearch, scrollTo, searchOn } from "./lists.js";
import { Mirror } from "./mirror.js";
import { serialOf } from "./nodes.js";
import { select } from "./selectors.js";
import { awaitScroll, endStep, glance, nextFrame, pause, watchScrolling } from "./settle.js";
import { adoptRoot, receiveClosedRoots } from "./shadows.js";
import { mendSelection, placeOfText, readClipboard, readStorage, writeClipboard } from "./texts.js";
import { keepUndoFromOtherFields } from "./typing.js";
import { layoutOf, listenToPicking, scrollNear, setPicking } from "./view.js";

const calls = {
  adoptRoot,
  aim,
  aimThrough,
  awaitScroll,
  beginSearch,
  bringIntoView,
  dateInFocus,
  elementOf,
  flush,
  focus,
  givenFile,
  glance,
  inherit,
  inspectField,
  inspectList,
  invoke,
  keepFocus,
  layoutOf,
  mendSelection,
  nextFrame,
  numberOf,
  pause,
  placeOfText,
  readClipboard,
  readStorage,
  scrollNear,
  scrollTo,
  searchOn,
  select,
  serialOfHost,
  setDate,
  setNumber,
  setPicking,
  suspect,
  unselectedLength,
  watchChooser,
  writeClipboard,
  endStep() {
    stopGuarding();
    endStep();
  },
  isSupported: () => "computedName" in Element.prototype,
  surroundings: () => ({
    inner: [innerWidth, innerHeight],
    outer: [outerWidth, outerHeight],
    screen: [screen.availWidth, screen.availHeight],
    locale: navigator.language,
    timeZone: Intl.DateTimeFormat().resolvedOptions().timeZone,
  }),
  readAll() {
    flush();
    return JSON.stringify({ fresh: false, ...new Mirror(() => {}).update() }).toWellFormed();
  },
  /** @param {unknown[]} nodes */
  serialsOf: (...nodes) => nodes.map((node) => (node instanceof Element ? serialOf(node) : null)),
};

// A pop-up keeps its first, empty window for its next document, and then gets this code twice.
if (!("leet" in globalThis)) {
  Object.assign(globalThis, { leet: calls });
  receiveClosedRoots();
  watchPage();
  watchScrolling();
  listenToPicking();
  guardPresses();
  if (SETTINGS.recording) listenToHand();
  else keepUndoFromOtherFields();
  // The driver takes the counts of what has run while the document stands still.
  if (SETTINGS.needs.COVERAGE)
    onTrusted("beforeunload", () => {
      // oxlint-disable-next-line no-debugger
      debugger;
    });
}
