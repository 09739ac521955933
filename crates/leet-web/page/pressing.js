// Reports a hand's presses, by mouse or finger, and where each went before it ended.

import { currentMirror, flush, mutationCount, onMutations } from "./changes.js";
import { onTrusted, targetOf, tell } from "./channel.js";
import { isSlider } from "./fields.js";
import { scrollOf } from "./geometry.js";
import { hand, modifiersOf, nodeBeforeInput, pointOf, spotOn, unsupported } from "./hand.js";
import { elementAt, isOnBackdrop, lineage, serialOf } from "./nodes.js";
import { endScrolling, expectScrolling, isOnScrollBar } from "./scrolling.js";
import { currentSelection } from "./selection.js";

/** @import { MirrorNode } from "./nodes.js" */
/**
 * @typedef {object} Press
 * @property {MirrorNode | undefined} node
 * @property {Point} start
 * @property {number} since
 * @property {number} [rested] until it first left where it began
 * @property {Point[]} path
 * @property {Map<MirrorNode, DOMRect>} [boxes] of what was in view as it began to move
 * @property {string | undefined} selection as it began
 * @property {boolean} isFinger
 * @property {boolean} [isDrag]
 * @property {Map<MirrorNode, string>} scrolls where each container was scrolled to as it began
 * @property {[first: number, last: number]} [spread] between two fingers
 */

/** How long after the pointer enters an element a change counts as that element's doing. */
const HOVER_INTENT = 500;
const BUTTONS = ["left", "middle", "right"];
const STILL = 3;
const MOST_POINTS = 5000;

/** For an element that was added or changed, the one that the pointer had just entered. @type {WeakMap<Node, Element>} */
let causes = new WeakMap();
/** @type {Press | undefined} */
let press;
/** The browser's own slider that the pointer holds. @type {Element | undefined} */
let sliding;

export function listenToPresses() {
  onTrusted("pointerover", (event) => {
    hand.entered = { element: targetOf(event), at: performance.now() };
  });
  onTrusted("pointermove", (event) => {
    if (event.buttons === 0 && (event.movementX || event.movementY))
      hand.movedOnto = targetOf(event);
  });
  onMutations(noteCauses);
  onTrusted("pointerdown", pressed);
  onTrusted("pointermove", (event) => press?.isFinger || pulled(event));
  onTrusted("pointerup", (event) => press?.isFinger || (event.button === 0 && ended(event)));
  // Once the browser drags or scrolls, it sends no more events of the pointer.
  onTrusted("dragover", (event) => moved(event, event.timeStamp));
  onTrusted("drop", (event) => ended(event, true));
  onTrusted("dragend", ended);
  onTrusted("touchmove", touchMoved);
  for (const type of /** @type {const} */ (["touchend", "touchcancel"])) onTrusted(type, ended);

  onTrusted("dblclick", doubleClicked);
  onTrusted("click", (event) => {
    const isInEditor = /** @type {HTMLElement} */ (targetOf(event)).isContentEditable;
    if (event.detail === 3 && isInEditor) unsupported("that the last clicks made a triple click");
  });
}

/** @param {Element} element @returns {element is HTMLInputElement} */
export function isSliding(element) {
  return element === sliding;
}

/** @param {MutationRecord[]} records */
function noteCauses(records) {
  const { entered } = hand;
  if (!entered || performance.now() - entered.at > HOVER_INTENT) return;
  for (const { type, target, addedNodes } of records) {
    for (const node of type === "attributes" ? [target] : addedNodes) {
      if (!causes.has(node)) causes.set(node, entered.element);
    }
  }
}

/** @param {PointerEvent} event */
function pressed(event) {
  if (!event.isPrimary) return;
  const [element, start, isFinger] = [
    targetOf(event),
    pointOf(event),
    event.pointerType === "touch",
  ];
  const button = isFinger ? "finger" : BUTTONS[event.button];
  endScrolling();
  press = sliding = hand.typingIn = hand.movedOnto = undefined;
  if (!button) return;
  if (button === "left" && isOnScrollBar(event, element)) return expectScrolling(element, Infinity);
  const isBehind = isOnBackdrop(element, event.clientX, event.clientY);
  const node = nodeBeforeInput(isBehind ? document.documentElement : element);
  if (event.button === 0 && isSlider(element) && !element.disabled) {
    sliding = element;
    return;
  }
  const cause = lineage(element)
    .map((outer) => causes.get(outer))
    .find(Boolean);
  causes = new WeakMap();
  hand.entered = undefined;
  const entered = cause && serialOf(cause);
  tell("press", { spot: spotOn(node, start), button, held: modifiersOf(event), entered });
  const selection = currentSelection()?.text;
  if (event.button === 0)
    press = {
      node,
      start,
      since: event.timeStamp,
      path: [],
      selection,
      isFinger,
      scrolls: new Map(
        [...(currentMirror()?.scrollers ?? [])].map((each) => [each, placeOf(each)]),
      ),
    };
}

/** @param {MouseEvent | Touch} event @param {number} time */
function moved(event, time) {
  if (!press || press.path.length === MOST_POINTS) return;
  const { x, y } = pointOf(event);
  const point = { x: x - press.start.x, y: y - press.start.y };
  press.boxes ??= boxesInView();
  if (Math.hypot(point.x, point.y) > STILL) press.rested ??= time - press.since;
  const last = press.path.at(-1);
  if (last?.x !== point.x || last.y !== point.y) press.path.push(point);
}

/** A page that answers a move takes it for a drag, however short. @param {PointerEvent} event */
function pulled(event) {
  moved(event, event.timeStamp);
  const current = press;
  if (current?.rested === undefined || current.isDrag) return;
  const before = mutationCount();
  setTimeout(() => (current.isDrag ||= mutationCount() > before));
}

/** @param {TouchEvent} event */
function touchMoved({ touches: [first, second], timeStamp }) {
  if (first.target instanceof Element) expectScrolling(first.target, Infinity);
  if (!second || !press) return moved(first, timeStamp);
  const apart = Math.hypot(first.clientX - second.clientX, first.clientY - second.clientY);
  press.spread = [press.spread?.[0] ?? apart, apart];
}

/** @param {Event} event */
function ended(event, dropped = false) {
  sliding = undefined;
  if (!press) return;
  // The browser makes no click of a press that it has begun to drag, however short the way.
  const dragged = event instanceof DragEvent || press.isDrag === true;
  if (event instanceof DragEvent && press.rested === undefined) moved(event, event.timeStamp);
  const last = press;
  const { start, path, rested, since, spread } = last;
  press = undefined;
  if (spread) return tell("pinch", { scale: spread[1] / Math.max(spread[0], 1) });
  if (last.isFinger && isScrolled(last.node, last)) return tell("cancel");
  if (last.isFinger) endScrolling();
  const told = { path, rested: rested ?? event.timeStamp - since, dragged, dropped };
  const end = rested === undefined ? undefined : path.at(-1);
  if (!end) return tell("release", told);
  flush();
  const selection = currentSelection();
  const isSelecting = event.type === "pointerup" && selection && selection.text !== last.selection;
  tell("release", {
    ...told,
    over: spotUnder(last, { x: start.x + end.x, y: start.y + end.y }, dropped),
    selected: isSelecting ? [serialOf(selection.holder), selection.text] : undefined,
  });
}

/** @param {MirrorNode} scroller */
function placeOf(scroller) {
  return scrollOf(scroller).split(" ")[0] || "0,0";
}

/** Whether anything around a node has been scrolled during a press. @param {MirrorNode | undefined} node @param {Press} since */
function isScrolled(node, { scrolls }) {
  for (let outer = node; outer; outer = outer.parent) {
    if (scrolls.has(outer) && scrolls.get(outer) !== placeOf(outer)) return true;
  }
  return false;
}

function boxesInView() {
  /** @type {Map<MirrorNode, DOMRect>} */
  const boxes = new Map();
  const root = currentMirror()?.root;
  const pending = root ? [root] : [];
  for (let node = pending.pop(); node; node = pending.pop()) {
    if (node.boxless) continue;
    const box = node.element.getBoundingClientRect();
    boxes.set(node, box);
    const isAway = box.height > 0 && (box.bottom < 0 || box.top > innerHeight);
    if (!isAway || !node.parent?.parent) for (const child of node.children) pending.push(child);
  }
  return boxes;
}

/**
 * What a replay must aim at before it starts to drag. Items make way for what is dragged, so this
 * goes by where they were, within the nearest container that has stayed in its place.
 * @param {Press} drag @param {Point} at @param {boolean} dropped
 */
function spotUnder(drag, at, dropped) {
  const [{ node: source, boxes = new Map() }, mirror] = [drag, currentMirror()];
  const hit = elementAt(at.x, at.y);
  const under = [hit, ...document.elementsFromPoint(at.x, at.y)].map((each) =>
    mirror?.nodeAround(each),
  );
  const hasScrolled = under.some((each) => isScrolled(each, drag));
  // What is new is a copy that follows the pointer, unless it has taken the drop.
  let node = under.find((each) => each && (boxes.has(each) || dropped || hasScrolled));
  if (!node || !boxes.has(node) || hasScrolled) {
    const around = lineage(source?.element).find((outer) => outer.contains(node?.element ?? null));
    return spotOn(around === source?.element ? source?.parent : node, at);
  }
  const holds = (/** @type {MirrorNode} */ each) => {
    const box = boxes.get(each);
    return !!box && at.x >= box.left && at.x < box.right && at.y >= box.top && at.y < box.bottom;
  };
  const hasMoved = (/** @type {MirrorNode} */ each) =>
    JSON.stringify(boxes.get(each)) !== JSON.stringify(each.element.getBoundingClientRect());
  const hitNode = node;
  while (node.parent && !holds(node)) node = node.parent;
  const before = deepest(node, holds, boxes);
  // What lay there and still does is not on top, or it would have been hit.
  return spotOn(node === hitNode && !hasMoved(before) ? node : before, at, boxes);
}

/** @param {MirrorNode} outer @param {(node: MirrorNode) => boolean} holds @param {Map<MirrorNode, DOMRect>} boxes @returns {MirrorNode} */
function deepest(outer, holds, boxes) {
  /** A wrapper with no area of its own, such as a slot, shows its children. @type {(node: MirrorNode) => MirrorNode[]} */
  const shown = (node) => (boxes.get(node)?.height === 0 ? node.children.flatMap(shown) : [node]);
  const inner = outer.children.flatMap(shown).findLast(holds);
  return inner ? deepest(inner, holds, boxes) : outer;
}

function doubleClicked() {
  const before = mutationCount();
  setTimeout(() => tell("doubleClick", { answered: mutationCount() > before }));
}
