// The mirror's record of one element, and the flat tree that shadow roots and slots make.

import { shadowOf, slotOf } from "./shadows.js";

const NOT_WIDGETS = new Set(
  "base br defs desc head link meta noscript script source style template title track wbr".split(
    " ",
  ),
);
/** Their children are source text or a fallback, not what they show. */
const LEAVES = new Set("audio frame iframe img input meter progress textarea video".split(" "));

/** @type {WeakMap<Element, number>} */
const serials = new WeakMap();
let lastSerial = 0;

/** @param {Element} element */
export function serialOf(element) {
  let serial = serials.get(element);
  if (serial === undefined) serials.set(element, (serial = ++lastSerial));
  return serial;
}

export class MirrorNode {
  /** @param {Element} element @param {MirrorNode | undefined} parent */
  constructor(element, parent) {
    this.element = element;
    this.tag = element.localName;
    this.serial = serialOf(element);
    this.parent = parent;
    /** Live. Asking a kept declaration is four times quicker than `checkVisibility`. */
    this.style = getComputedStyle(element);
    /** @type {MirrorNode[]} */
    this.children = [];
    /** @type {Run[]} */
    this.runs = [];
    /** @type {Facts} */
    this.facts = { role: "", states: 0, patterns: 0, attributes: {} };
    /** All that its descendants' facts depend on. */
    this.context = "";

    this.display = "";
    this.visibility = "";
    this.cursor = "";
    this.position = "";
    this.overflow = "";
    /** It is not laid out, and neither is anything in it. */
    this.boxless = false;
    /** Whether it, or anything around it but the viewport, clips or is fixed. */
    this.confined = false;
    this.disabled = false;
    this.mayBeEdited = false;
    /** The last reading of what can change in a field with no mutation. */
    this.fieldState = "";
    /** Whether its box is read. */
    this.measured = false;
    /** @type {Box | undefined} */
    this.box = undefined;
    /** How far it is scrolled and can be, if it can. */
    this.scroll = "";
    /** The states that come from its box. */
    this.placement = 0;
    /** The ids of the elements that its name or its control depends on. @type {string[]} */
    this.references = [];
    /** @type {Element | undefined} */
    this.control = undefined;

    this.stale = false;
    this.staleContent = false;
    this.staleSubtree = false;
    /** The round in which its facts were last read. */
    this.readIn = 0;
  }
}

/** @param {Node} node @returns {Element | null} */
export function flatParent(node) {
  const slot = node instanceof Element || node instanceof Text ? slotOf(node) : null;
  const parent = slot ?? (node instanceof ShadowRoot ? node : node.parentNode);
  return parent instanceof ShadowRoot ? parent.host : parent instanceof Element ? parent : null;
}

/** The element, then its ancestors. @param {Element | null | undefined} element */
export function lineage(element) {
  const elements = [];
  for (let at = element; at; at = flatParent(at)) elements.push(at);
  return elements;
}

/** @param {MirrorNode} node */
export function contentOf({ element, tag }) {
  /** @type {Element[]} */
  const elements = [];
  /** @type {Run[]} */
  const runs = [];
  const isFolded = tag === "details" && !element.hasAttribute("open");
  /** @param {Node} child */
  const add = (child) => {
    const inner = child instanceof Element ? child.localName : "";
    const text = inner === "br" ? " " : !inner && !isFolded && child instanceof Text && child.data;
    if (text !== false) {
      const last = runs.at(-1);
      if (last?.[0] === elements.length) last[1] += text;
      else runs.push([elements.length, text]);
    } else if (inner && !NOT_WIDGETS.has(inner)) elements.push(/** @type {Element} */ (child));
  };
  const isSlot = tag === "slot" && element instanceof HTMLSlotElement;
  const assigned = isSlot ? element.assignedNodes() : [];
  if (assigned.length > 0) assigned.forEach(add);
  else if (!LEAVES.has(tag)) {
    for (let child = (shadowOf(element) ?? element).firstChild; child; child = child.nextSibling)
      add(child);
  }
  for (const run of runs) run[1] = run[1].replace(/[\s\u0085]+/g, " ");
  return { elements, runs };
}

export function focusedElement() {
  return document.activeElement && innermost(document.activeElement, (root) => root.activeElement);
}

/** Goes down through shadow roots. @param {Element} start @param {(root: ShadowRoot) => Element | null} pick */
export function innermost(start, pick) {
  for (let element = start; ;) {
    const root = shadowOf(element);
    const inner = root && pick(root);
    if (!inner || inner.getRootNode() !== root) return element;
    element = inner;
  }
}

/** @param {number} x @param {number} y */
export function elementAt(x, y) {
  const element = document.elementFromPoint(x, y);
  // For text in a slot the browser names the host, and has what is around the slot below that.
  const within = (/** @type {ShadowRoot} */ root) =>
    root.elementsFromPoint(x, y).find((each) => each.getRootNode() === root) ?? null;
  return element && innermost(element, within);
}

/** A hit on a modal dialog outside its box is one on its backdrop. @param {Element} hit @param {number} x @param {number} y */
export function isOnBackdrop(hit, x, y) {
  if (!(hit instanceof HTMLDialogElement)) return false;
  const { left, right, top, bottom } = hit.getBoundingClientRect();
  return x < left || x > right || y < top || y > bottom;
}

/** The lines of what an element holds, which for a slot is what it shows. @param {Element} element */
export function contentRects(element) {
  const assigned =
    element instanceof HTMLSlotElement ? element.assignedNodes({ flatten: true }) : [];
  const range = document.createRange();
  range.selectNodeContents(element);
  if (assigned.length === 0) return [...range.getClientRects()];
  return assigned.flatMap((node) => {
    range.selectNode(node);
    return [...range.getClientRects()];
  });
}

/** An element with no box of its own is where its content starts. @param {Element} element */
export function boxOf(element) {
  const own = element.getBoundingClientRect();
  if (own.width > 0 || own.height > 0) return own;
  return contentRects(element).find(({ width }) => width > 0) ?? own;
}
