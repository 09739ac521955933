// Where controls are, and whether scrolling can bring them into view.

import { animations } from "./animations.js";
import { STATE } from "./facts.js";
import { inheritance, isTop } from "./frames.js";
import { isClipped, isCovered } from "./obscured.js";
import { isRevealedByStyle } from "./reveal.js";

/** @import { MirrorNode } from "./nodes.js" */
/** @typedef {[start: number, end: number]} Extent */
/** What a container shows of one axis, and what scrolling it can show. @typedef {{ shown: Extent, reach: Extent }} Port */

/** How far apart slides may stand, in slides. */
const SLIDE_SPACING = 1.5;
/** How many slides from the one in view a slide may be. It bounds the cost of a long list. */
const SLIDES_APART = 50;
const TOLERANCE = 2;
const DESCENDANTS_MEASURED = 30;

/** Measures one moment's layout, reading each container once. */
export class Layout {
  constructor() {
    const scroller = document.scrollingElement ?? document.documentElement;
    this.scrollX = window.scrollX;
    this.scrollY = window.scrollY;
    /** Where the viewport's corner is in the window's content. */
    this.origin = isTop ? [this.scrollX, this.scrollY] : (inheritance()?.origin ?? [0, 0]);
    const root = getComputedStyle(document.body ?? document.documentElement);
    const backwards = root.direction === "rtl" || root.writingMode.endsWith("-rl");
    this.viewport = [
      port(0, scroller.clientWidth, this.scrollX, scroller.scrollWidth, backwards),
      port(0, scroller.clientHeight, this.scrollY, scroller.scrollHeight, false),
    ];
    const [[left, right], [top, bottom]] = this.viewport.map(({ reach }) => reach);
    this.document = { left, right, top, bottom };
    /** @type {Map<MirrorNode, (Port | undefined)[]>} */
    this.ports = new Map();
    /** @type {Set<Element | null> | undefined} */
    this.animated = undefined;
  }

  /** Sets the node's box and placement. @param {MirrorNode} node @returns {boolean} whether the box changed */
  measure(node) {
    const size = node.parent ? undefined : new DOMRect(0, 0, innerWidth, innerHeight);
    if (size && isTop) [size.x, size.y] = [-this.scrollX, -this.scrollY];
    let rect = size ?? node.element.getBoundingClientRect();
    if (rect.width === 0 || rect.height === 0) rect = paintedRect(node) ?? rect;
    const { x, y, width, height } = rect;
    node.placement =
      !size &&
      (node.facts.patterns ||
        node.facts.labelFor ||
        node.facts.role === "frame" ||
        SETTINGS.needs.ALL_BOUNDS)
        ? this.placement(node, x, y, width, height)
        : 0;
    if (SETTINGS.needs.COVERING && !size && node.facts.patterns && isCovered(node, rect))
      node.placement |= STATE.COVERED;
    if (SETTINGS.needs.CLIPPING && isClipped(node)) node.placement |= STATE.CLIPPED;
    const left = Math.round(x + this.origin[0]);
    const top = Math.round(y + this.origin[1]);
    // Rounding must not make an area of none, nor none of an area.
    const wide = width && Math.max(Math.round(width), 1);
    const high = height && Math.max(Math.round(height), 1);
    const old = node.box;
    if (old && old[0] === left && old[1] === top && old[2] === wide && old[3] === high)
      return false;
    node.box = [left, top, wide, high];
    return true;
  }

  /** @param {MirrorNode} node @param {number} x @param {number} y @param {number} width @param {number} height */
  placement(node, x, y, width, height) {
    const { left, right, top, bottom } = this.document;
    const isPlain = !node.parent?.confined && node.position !== "fixed" && width > 0 && height > 0;
    if (isPlain && x >= left && x < right && y >= top && y < bottom) return 0;
    const states = this.reach(node, [
      [x, x + width],
      [y, y + height],
    ]);
    if (states === 0 && width > 0 && height > 0) return 0;
    const revealed = states & STATE.REVEALABLE || isRevealedByStyle(node.element);
    return states | (revealed ? STATE.REVEALABLE : 0) | (this.isAnimated(node) ? STATE.MOVING : 0);
  }

  /** Follows a box outwards through each container that clips it. @param {MirrorNode} node @param {Extent[]} box */
  reach(node, box) {
    let position = node.position;
    for (let outer = node.parent; outer?.parent; outer = outer.parent) {
      const escapes =
        position === "fixed" || (position === "absolute" && outer.position === "static");
      if (escapes && !holdsFixed(outer.style)) continue;
      position = outer.position;
      if (outer.overflow === "visible") continue;
      for (const [axis, each] of this.portsOf(outer).entries()) {
        if (!each) continue;
        if (!overlaps(box[axis], each.reach)) return outOfView(node, outer, each.shown, axis);
        // What scrolls can be brought anywhere in its container.
        box[axis] = each.shown;
      }
    }
    for (let axis = 0; axis < 2; axis++) {
      const { shown, reach } = this.viewport[axis];
      if (!overlaps(box[axis], position === "fixed" ? shown : reach))
        return outOfView(node, undefined, shown, axis);
    }
    return 0;
  }

  /** @param {MirrorNode} container */
  portsOf(container) {
    let ports = this.ports.get(container);
    if (!ports) this.ports.set(container, (ports = readPorts(container)));
    return ports;
  }

  /** @param {MirrorNode} node */
  isAnimated(node) {
    this.animated ??= new Set(
      animations()
        .filter((animation) => animation.playState === "running")
        .map(({ effect }) => (effect instanceof KeyframeEffect ? effect.target : null)),
    );
    for (let at = /** @type {MirrorNode | undefined} */ (node); at; at = at.parent) {
      if (this.animated.has(at.element)) return true;
    }
    return false;
  }
}

/** The element that scrolls for a node. @param {Element} element */
export function scrollerFor(element) {
  return element === document.documentElement ? (document.scrollingElement ?? element) : element;
}

/** How far a node is scrolled and can be, or nothing if it cannot. @param {MirrorNode} node */
export function scrollOf({ element, boxless }) {
  if (boxless) return "";
  const { scrollLeft, scrollTop, scrollWidth, scrollHeight, clientWidth, clientHeight } =
    scrollerFor(element);
  const farthest = [scrollWidth - clientWidth, scrollHeight - clientHeight];
  return farthest.some((far) => far > 0)
    ? `${[scrollLeft, scrollTop].map(Math.round)} ${farthest}`
    : "";
}

/**
 * @param {number} start @param {number} size @param {number} scrolled @param {number} total
 * @param {boolean} backwards whether scrolling starts at the far end
 * @returns {Port}
 */
function port(start, size, scrolled, total, backwards) {
  const first = start - scrolled - (backwards || scrolled < 0 ? total - size : 0);
  return { shown: [start, start + size], reach: [first, size > 0 ? first + total : first] };
}

/** @param {MirrorNode} container */
function readPorts({ element, style, overflow, display, parent }) {
  // The body's overflow goes to the viewport unless the root has its own.
  const ofViewport = element === document.body && parent?.overflow === "visible";
  if (
    ofViewport ||
    /^(inline|contents|table-row.*)$/.test(display) ||
    element instanceof SVGElement
  )
    return [];
  const rect = element.getBoundingClientRect();
  const [across, down = across] = overflow.split(" ");
  const flow = display.endsWith("flex") ? style.flexDirection : "";
  const leftwards = (style.direction === "rtl") !== (flow === "row-reverse");
  const { clientWidth, clientHeight } = element;
  const sides = [
    port(
      rect.x + element.clientLeft,
      clientWidth,
      element.scrollLeft,
      element.scrollWidth,
      leftwards,
    ),
    port(
      rect.y + element.clientTop,
      clientHeight,
      element.scrollTop,
      element.scrollHeight,
      flow === "column-reverse",
    ),
  ];
  return [across, down].map((mode, axis) => {
    if (mode === "visible") return undefined;
    return mode === "clip" ? { shown: sides[axis].shown, reach: sides[axis].shown } : sides[axis];
  });
}

/** A box with no size counts as inside where it touches. @param {Extent} box @param {Extent} range */
function overlaps([start, end], [first, last]) {
  if (last <= first) return false;
  return start === end ? start >= first && start <= last : end > first && start < last;
}

/** @param {CSSStyleDeclaration} style */
function holdsFixed(style) {
  return (
    style.transform !== "none" ||
    style.translate !== "none" ||
    /paint|strict|content/.test(style.contain)
  );
}

/**
 * @param {MirrorNode} node @param {MirrorNode | undefined} container
 * @param {Extent} shown @param {number} axis
 */
function outOfView(node, container, shown, axis) {
  for (let at = node; at !== container && at.parent; at = at.parent) {
    if (isSlide(at, at.parent, shown, axis)) return STATE.OFFSCREEN | STATE.REVEALABLE;
  }
  return STATE.OFFSCREEN;
}

/**
 * Whether a node waits its turn beside a sibling in view, as in a carousel or on a map that pans.
 * @param {MirrorNode} node @param {MirrorNode} track @param {Extent} shown @param {number} axis
 */
function isSlide(node, track, shown, axis) {
  const own = extents(node);
  const [start, end] = own[axis];
  if (end <= start || overlaps(own[axis], shown)) return false;
  const place = track.children.indexOf(node);
  const siblings = track.children
    .slice(Math.max(place - SLIDES_APART, 0), place + SLIDES_APART)
    .filter((each) => !each.boxless && each.element.localName === node.element.localName)
    .map(extents);
  const inView = (/** @type {Extent[]} */ other) => overlaps(other[axis], shown);
  if (track.style.transform !== "none" && inFlow(node)) return siblings.some(inView);
  const across = 1 - axis;
  const inLine = siblings.filter(
    (other) =>
      Math.abs(other[axis][1] - other[axis][0] - (end - start)) <= TOLERANCE &&
      Math.abs(other[across][0] - own[across][0]) <= TOLERANCE,
  );
  const distance = Math.max(shown[0] - end, start - shown[1]);
  return inLine.some(inView) && distance <= (end - start) * inLine.length * SLIDE_SPACING;
}

/** @param {MirrorNode} node @returns {Extent[]} */
function extents({ element }) {
  const { left, right, top, bottom } = element.getBoundingClientRect();
  return [
    [left, right],
    [top, bottom],
  ];
}

/** Placed by its track or by a transform, and not pushed aside by an offset. @param {MirrorNode} node */
function inFlow(node) {
  return (
    node.position === "static" ||
    node.style.transform !== "none" ||
    parseFloat(node.style.left) === 0
  );
}

/**
 * The area of a control whose own box has none, but whose content is drawn all the same: a link
 * around a floating picture, or one that stretches a pseudo-element over its card.
 * @param {MirrorNode} node
 */
function paintedRect({ element, overflow, display }) {
  if (overflow !== "visible" && display !== "inline") return undefined;
  /** @type {(Element | Range)[]} */
  const parts = [...element.querySelectorAll("*")].slice(0, DESCENDANTS_MEASURED);
  if (display === "contents") {
    const range = document.createRange();
    range.selectNodeContents(element);
    parts.unshift(range);
  }
  const inner = parts
    .map((part) => part.getBoundingClientRect())
    .find((rect) => rect.width > 0 && rect.height > 0);
  if (inner) return inner;
  const own = element.getBoundingClientRect();
  for (const pseudo of ["::before", "::after"]) {
    const style = getComputedStyle(element, pseudo);
    const [width, height] = [parseFloat(style.width), parseFloat(style.height)];
    if (style.content !== "none" && style.position === "absolute" && width > 0 && height > 0) {
      return new DOMRect(own.x, own.y, width, height);
    }
  }
  return undefined;
}
