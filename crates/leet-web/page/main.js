// Runs in an isolated world, which the page's own code cannot reach. The driver calls `leet.*`.

import {
  aim,
  guardPresses,
  inspectField,
  inspectList,
  invoke,
  keepFocus,
  setDate,
  setNumber,
  stopGuarding,
  unselectedLength,
} from "./aim.js";
import { flush, watchPage } from "./changes.js";
import { listenToHand } from "./listen.js";
import { Mirror } from "./mirror.js";
import { serialOf } from "./nodes.js";
import { endStep, nextFrame, pause, watchScrolling } from "./settle.js";

const calls = {
  aim,
  flush,
  inspectField,
  inspectList,
  invoke,
  keepFocus,
  nextFrame,
  pause,
  setDate,
  setNumber,
  unselectedLength,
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

if (window === window.top) {
  Object.assign(globalThis, { leet: calls });
  watchPage();
  watchScrolling();
  guardPresses();
  if (SETTINGS.recording) listenToHand();
}
