// Finds out which parts of the page may have changed, so that only those are read again.

import { noteChangeOf } from "./animations.js";
import { listenAgain, listenIn, onTrusted, send, targetOf } from "./channel.js";
import { fieldState, rememberSecret } from "./fields.js";
import { calm, inheritance, onPeek, peekIntoFrames, setInheritance, stir } from "./frames.js";
import { Mirror } from "./mirror.js";
import { lineage, serialOf } from "./nodes.js";
import { forgetStyleSheets } from "./reveal.js";
import { currentSelection } from "./selection.js";
import { onClosedRoot, shadowOf, suspectsAmong } from "./shadows.js";
import { SheetWatcher } from "./sheets.js";

/** @import { MirrorNode } from "./nodes.js" */

/** How many nodes around a changed one are read again for what a selector may have done to them. */
const NEARBY = 60;

/** What may change a document with no mutation. @type {(keyof WindowEventMap)[]} */
const STIRRING = [
  "animationend",
  "blur",
  "focus",
  "hashchange",
  "keydown",
  "load",
  "message",
  "pointerdown",
  "pointerout",
  "pointerover",
  "pointerup",
  "resize",
  "scroll",
  "transitionend",
];

/** @type {Mirror | undefined} */
let mirror;
/** @type {Element[] | undefined} */
let suspects;
/** Each changed attribute's value at the last flush. @type {Map<Element, Map<string, string | null>>} */
const oldAttributes = new Map();
/** Elements that may yet be upgraded and get a shadow root, which no observer sees. @type {Set<MirrorNode>} */
const customElements = new Set();
/** @type {WeakSet<ShadowRoot>} */
const watchedRoots = new WeakSet();
/** @type {((records: MutationRecord[]) => void)[]} */
const mutationListeners = [];
/** @type {Element | undefined} */
let hovered;
let mutations = 0;
let last = { hover: lineage(null), focus: lineage(null), size: "", identity: "" };

const sheets = new SheetWatcher();
const observer = new MutationObserver(notice);
const WATCHED = { subtree: true, childList: true, characterData: true, attributeOldValue: true };
const TYPES = { subtree: true, attributeFilter: ["type"], attributeOldValue: true };

export function watchPage() {
  // A record for each parsed node would cost a twentieth of the whole load, and no mirror needs it.
  const isParsing = document.readyState === "loading" && !SETTINGS.needs.TRANSIENTS;
  watchDocument(isParsing ? TYPES : WATCHED);
  onTrusted("DOMContentLoaded", () => {
    watchDocument(WATCHED);
    reportSize();
  });
  onMutations(noticeGrowth);
  onMutations(stir);
  for (const type of STIRRING) onTrusted(type, stir);
  onPeek(() => {
    if (mirror && [...mirror.fields].some(hasOtherState)) stir();
    peekIntoFrames(mirror?.hosts ?? []);
  });
  onClosedRoot(({ host }) => {
    const node = mirror?.nodes.get(host);
    if (node) mirror?.markSubtree(node);
    stir();
  });
  onTrusted("pointerover", (event) => (hovered = targetOf(event)));
  onTrusted("pointermove", (event) => (hovered = targetOf(event)));
  onTrusted("pageshow", ({ persisted }) => persisted && (mirror = undefined));
  // The browser tells no role or name within content that it skips for being far from view.
  window.addEventListener("contentvisibilityautostatechange", markTarget, true);
  if (SETTINGS.needs.TRANSIENTS) onMutations(flushAtNextFrame);
}

/** A window may get another document, as a pop-up's first one does. @param {MutationObserverInit} what */
function watchDocument(what) {
  observer.observe(document, what);
  document.addEventListener("selectionchange", stir);
  for (const type of ["load", "error"]) document.addEventListener(type, markImage, true);
}

/** @param {Event} event */
function markImage(event) {
  if (event.target instanceof HTMLImageElement) markTarget(event);
}

/** @param {(records: MutationRecord[]) => void} listener */
export function onMutations(listener) {
  mutationListeners.push(listener);
}

/** How many nodes are added between two counts of the page. One with children stands for a hundred. */
const COUNT_EVERY = 1000;
let uncounted = 0;

/** @param {MutationRecord[]} records */
function noticeGrowth(records) {
  for (const { addedNodes } of records) {
    for (const node of addedNodes) {
      uncounted += node.hasChildNodes() ? COUNT_EVERY / 10 : 1;
      if (uncounted >= COUNT_EVERY) return reportSize();
    }
  }
}

/** Reading a very large page takes long enough to pass for a hang, so the driver is warned. */
function reportSize() {
  uncounted = 0;
  send("size", { elements: document.getElementsByTagName("*").length });
}

let flushIsDue = false;

/** Whatever is drawn for even one frame reaches the driver. */
function flushAtNextFrame() {
  if (flushIsDue) return;
  flushIsDue = true;
  requestAnimationFrame(() => {
    if (document.readyState !== "loading") flush();
    flushIsDue = false;
  });
}

/** Passes on the mutations that the observer has yet to deliver. */
function drainMutations() {
  notice(observer.takeRecords());
}

/** How many mutations there have been, with those that the observer has yet to deliver. */
export function mutationCount() {
  drainMutations();
  return mutations;
}

export function currentMirror() {
  return mirror;
}

/** @param {number} serial */
export function elementOf(serial) {
  const element = mirror?.bySerial.get(serial)?.element;
  return element?.isConnected ? element : undefined;
}

/** @param {Inherited} given @param {boolean} isNew whether the driver has none of this document */
export function inherit(given, isNew) {
  if (isNew) mirror = undefined;
  const differing = given.states ^ (inheritance()?.states ?? 0);
  setInheritance(given);
  if (differing & ~SETTINGS.states.FOCUSED) mirror?.markSubtree(mirror.root);
  flush();
}

/** @param {unknown} host */
export function serialOfHost(host) {
  if (host instanceof Element && !mirror?.nodes.has(host)) flush();
  return host instanceof Element ? serialOf(host) : null;
}

/** @param {number} index */
export function suspect(index) {
  return suspects?.[index];
}

/** Sends the driver all that changed since the last flush. */
export function flush() {
  if (!document.documentElement || !inheritance()) return;
  drainMutations();
  calm();
  const fresh = mirror?.root.element !== document.documentElement;
  if (!mirror || fresh) {
    listenAgain();
    watchDocument(WATCHED);
    if (document.readyState === "loading") reportSize();
    customElements.clear();
    mirror = new Mirror(watchNode);
  }
  markAttributes(mirror);
  markPageState(mirror);
  sweep(mirror);
  const delta = mirror.update();
  if (delta.changed.length + delta.moved.length + delta.removed.length > 0)
    send("delta", { fresh, ...delta });
  peekIntoFrames(mirror.hosts);
  if (suspects || document.readyState === "loading") return;
  suspects = suspectsAmong(mirror.nodes.values());
  if (suspects.length > 0) send("suspects", { count: suspects.length });
}

/** @param {MirrorNode} node */
function watchNode(node) {
  const root = shadowOf(node.element);
  if (!root) {
    if (node.tag.includes("-")) customElements.add(node);
  } else if (!watchedRoots.has(root)) {
    watchedRoots.add(root);
    observer.observe(root, WATCHED);
    listenIn(root);
    root.addEventListener("slotchange", markTarget);
  }
}

/** @param {Event} event */
function markTarget({ target }) {
  const node = target instanceof Node ? mirror?.nodeAround(target) : undefined;
  if (node) mirror?.markSubtree(node);
  stir();
}

/** @param {MutationRecord[]} records */
function notice(records) {
  if (records.length === 0) return;
  mutations += records.length;
  for (const listener of mutationListeners) listener(records);
  for (const record of records) {
    const { target, attributeName, oldValue } = record;
    if (mirror) noteChangeOf(target);
    if (attributeName !== null && target instanceof Element) {
      if (attributeName === "type" && oldValue === "password") rememberSecret(target);
      if (!mirror) continue;
      const old = oldAttributes.get(target) ?? new Map();
      if (!old.has(attributeName)) old.set(attributeName, oldValue);
      oldAttributes.set(target, old);
    } else if (mirror) noticeContent(mirror, record);
  }
}

/** @param {Mirror} mirror @param {MutationRecord} record */
function noticeContent(mirror, { target, addedNodes, removedNodes, previousSibling, nextSibling }) {
  const node = mirror.nodeAround(target);
  if (!node) return;
  mirror.markContent(node);
  if ([target, target.parentNode, ...addedNodes, ...removedNodes].some(isStyleSheet)) {
    forgetStyleSheets();
    const root = target.getRootNode();
    mirror.markSubtree((root instanceof ShadowRoot && mirror.nodeAround(root)) || mirror.root);
  }
  for (const added of addedNodes) {
    // An element that left and came back may have changed meanwhile, unobserved.
    const returned = added instanceof Element ? mirror.nodes.get(added) : undefined;
    if (returned) mirror.markSubtree(returned);
  }
  for (const sibling of [previousSibling, nextSibling]) {
    if (sibling instanceof Element) markIfSmall(mirror, mirror.nodes.get(sibling));
  }
}

/** @param {Node | null} node */
function isStyleSheet(node) {
  return (
    node instanceof HTMLStyleElement ||
    (node instanceof HTMLLinkElement && node.rel === "stylesheet")
  );
}

/** @param {Mirror} mirror */
function markAttributes(mirror) {
  for (const [element, old] of oldAttributes) {
    const names = [...old].filter(([name, value]) => element.getAttribute(name) !== value);
    const node = names.length > 0 ? mirror.nodeAround(element) : undefined;
    if (!node) continue;
    markNearby(mirror, node);
    // Any other attribute may be in a selector for any descendant. Inline style, which scripted
    // animations change at every frame, reaches them only by inheritance, which reading it shows.
    const reachesDescendants = node.element === element && names.some(([name]) => name !== "style");
    if (reachesDescendants) mirror.markSubtree(node);
    if (isStyleSheet(element)) mirror.markSubtree(mirror.root);
  }
  oldAttributes.clear();
}

/** What changes with no mutation: hover, focus, style sheets, the viewport, the address. @param {Mirror} mirror */
function markPageState(mirror) {
  const state = {
    hover: lineage(hovered),
    focus: lineage(mirror.focusInPage()),
    size: `${innerWidth} ${innerHeight}`,
    identity: `${location.href} ${document.title}`,
  };
  for (const [before, after] of [
    [last.hover, state.hover],
    [last.focus, state.focus],
  ]) {
    if (before[0] === after[0]) continue;
    const differing = new Set([before[0], after[0]]);
    for (const element of before) if (!after.includes(element)) differing.add(element);
    for (const element of after) if (!before.includes(element)) differing.add(element);
    for (const element of differing) markNearby(mirror, mirror.nodes.get(element));
  }
  if (sheets.rulesChanged() || state.size !== last.size) {
    forgetStyleSheets();
    mirror.markSubtree(mirror.root);
  }
  for (const element of sheets.restyled()) {
    const node = mirror.nodes.get(element);
    if (node) mirror.markSubtree(node);
  }
  if (state.identity !== last.identity) mirror.markFacts(mirror.root);
  last = state;
  const [was, now] = [mirror.page.selection, currentSelection()];
  if (was?.holder !== now?.holder || was?.text !== now?.text)
    for (const each of [was, now]) mirror.markFacts(each && mirror.nodes.get(each.holder));
  for (const node of customElements) {
    if (node.element.shadowRoot) mirror.markSubtree(node);
    if (node.element.shadowRoot || !mirror.nodes.has(node.element)) customElements.delete(node);
  }
}

/** A selector can show or hide anything anywhere, and a field can change, with no sign. @param {Mirror} mirror */
function sweep(mirror) {
  const pending = [mirror.root];
  for (let node = pending.pop(); node; node = pending.pop()) {
    if (node.staleSubtree) continue;
    const { style } = node;
    // An empty display means that the node lies within one that is not laid out.
    if (node.display && (style.display !== node.display || style.visibility !== node.visibility)) {
      mirror.markSubtree(node);
      continue;
    }
    if (hasOtherState(node)) {
      mirror.markSubtree(node);
      markNearby(mirror, node);
    }
    for (const child of node.children) pending.push(child);
  }
}

/** @param {MirrorNode} node */
function hasOtherState(node) {
  return node.fieldState !== "" && fieldState(node.element) !== node.fieldState;
}

/** Marks a node and, while they are small, its subtree and the next sibling's. @param {Mirror} mirror @param {MirrorNode | undefined} node */
function markNearby(mirror, node) {
  if (!node) return;
  mirror.markFacts(node);
  markIfSmall(mirror, node);
  const next = node.element.nextElementSibling;
  if (next) markIfSmall(mirror, mirror.nodes.get(next));
}

/** @param {Mirror} mirror @param {MirrorNode | undefined} node */
function markIfSmall(mirror, node) {
  if (!node || node.staleSubtree) return;
  const nodes = [node];
  for (const each of nodes) {
    if (nodes.length + each.children.length > NEARBY) return;
    nodes.push(...each.children);
  }
  mirror.markSubtree(node);
}
