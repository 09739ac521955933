// The tree that the driver has been told of, and the delta that brings it up to date.

import { STATE, readFacts } from "./facts.js";
import { inheritance } from "./frames.js";
import { Layout, scrollOf } from "./geometry.js";
import { MirrorNode, contentOf, elementAt, flatParent, focusedElement } from "./nodes.js";
import { currentSelection } from "./selection.js";

export class Mirror {
  /** @param {(node: MirrorNode) => void} onRead hears of each node whose facts were read */
  constructor(onRead) {
    this.onRead = onRead;
    /** @type {Map<Element, MirrorNode>} */
    this.nodes = new Map();
    /** @type {Map<number, MirrorNode>} */
    this.bySerial = new Map();
    /** For each id, the nodes that refer to it. @type {Map<string, Set<MirrorNode>>} */
    this.referrers = new Map();
    /** @type {Set<MirrorNode>} */
    this.dialogs = new Set();
    /** @type {Set<MirrorNode>} */
    this.measured = new Set();
    /** @type {Set<MirrorNode>} */
    this.scrollers = new Set();
    /** @type {Set<MirrorNode>} */
    this.fields = new Set();
    /** The elements that hold frames. @type {Set<Element>} */
    this.hosts = new Set();
    /** @type {import("./facts.js").Page} */
    this.page = { focus: null, modal: undefined, selection: undefined, secrets: new Set() };
    this.round = 0;
    /** @type {Set<MirrorNode>} */
    this.changed = new Set();
    /** Nodes that left their parent, with that parent. @type {[MirrorNode, MirrorNode][]} */
    this.orphans = [];
    /** Nodes that depend on one that was read or removed. @type {Set<MirrorNode>} */
    this.affected = new Set();
    this.root = this.create(document.documentElement, undefined);
  }

  /** The node of this DOM node, or of the nearest element around it. @param {Node | null} target */
  nodeAround(target) {
    for (let at = target; at; at = flatParent(at)) {
      const node = at instanceof Element ? this.nodes.get(at) : undefined;
      if (node) return node;
    }
    return undefined;
  }

  /** Ancestors are read again too, since they may be named after their content. @param {MirrorNode | undefined} node */
  markFacts(node) {
    for (let at = node; at && !at.stale; at = at.parent) at.stale = true;
  }

  /** @param {MirrorNode} node */
  markContent(node) {
    node.staleContent = true;
    this.markFacts(node);
  }

  /** @param {MirrorNode} node */
  markSubtree(node) {
    node.staleSubtree = true;
    this.markFacts(node);
  }

  /** A frame's document has the focus only while its frame does. */
  focusInPage() {
    return (inheritance()?.states ?? 0) & STATE.FOCUSED ? focusedElement() : null;
  }

  /** Reads all that is marked, and every control's box. */
  update() {
    /** @type {number[]} */
    const removed = [];
    this.page.focus = this.focusInPage();
    this.page.selection = currentSelection();
    this.round += 1;
    this.page.modal = this.noticeModal();
    while (this.root.stale) {
      this.visit();
      this.dropOrphans(removed);
      for (const node of this.affected) {
        if (node.readIn !== this.round && this.nodes.has(node.element)) this.markFacts(node);
      }
      this.affected.clear();
      // A dialog that came with this very update was not known at its start.
      const modal = this.noticeModal();
      if (modal !== this.page.modal) this.round += 1;
      this.page.modal = modal;
    }
    const moved = this.measure();
    const changed = [...this.changed].map(describe);
    this.changed.clear();
    return { changed, moved, removed };
  }

  noticeModal() {
    // One that no slot shows is no widget, and still makes all else inert.
    const dialogs = new Set(document.getElementsByTagName("dialog"));
    for (const { element } of this.dialogs) dialogs.add(/** @type {HTMLDialogElement} */ (element));
    const open = [...dialogs].filter((each) => each.matches(":modal"));
    // The backdrop of the topmost one covers the viewport.
    const modal = open.length > 1 ? (elementAt(0, 0)?.closest("dialog") ?? open.at(-1)) : open[0];
    if (modal !== this.page.modal) this.markSubtree(this.root);
    return modal;
  }

  /** @param {Element} element @param {MirrorNode | undefined} parent */
  create(element, parent) {
    const node = new MirrorNode(element, parent);
    node.stale = node.staleSubtree = true;
    this.nodes.set(element, node);
    this.bySerial.set(node.serial, node);
    if (node.tag === "dialog") this.dialogs.add(node);
    return node;
  }

  visit() {
    const pending = [this.root];
    for (let node = pending.pop(); node; node = pending.pop()) {
      const context = node.context;
      if (node.readIn !== this.round) this.read(node);
      const whole = node.staleSubtree || node.context !== context;
      if (whole || node.staleContent) this.readContent(node);
      node.stale = node.staleContent = node.staleSubtree = false;
      for (let index = node.children.length - 1; index >= 0; index--) {
        const child = node.children[index];
        if (whole) child.stale = child.staleSubtree = true;
        if (child.stale) pending.push(child);
      }
    }
  }

  /** @param {MirrorNode} node */
  read(node) {
    const knownSecrets = this.page.secrets.size;
    const known = node.facts;
    this.unlink(node);
    readFacts(node, this.page);
    node.readIn = this.round;
    this.affectDependents(node);
    for (const id of node.references) {
      this.referrers.set(id, (this.referrers.get(id) ?? new Set()).add(node));
    }
    if (node.measured) this.measured.add(node);
    else if (this.measured.delete(node)) {
      node.box = undefined;
      node.placement = 0;
      this.changed.add(node);
    }
    if (node.fieldState) this.fields.add(node);
    if (node.facts.role === "frame") this.hosts.add(node.element);
    if (!node.parent || (node.overflow !== "visible" && /auto|scroll/.test(node.overflow)))
      this.scrollers.add(node);
    else if (this.scrollers.delete(node)) this.setScroll(node, "");
    if (this.page.secrets.size > knownSecrets) {
      // Its ancestors were named before it was known to hold a secret.
      for (let at = node.parent; at; at = at.parent) this.read(at);
    }
    if (!areSame(known, node.facts)) this.changed.add(node);
    this.onRead(node);
  }

  /** @param {MirrorNode} node */
  unlink(node) {
    this.affectDependents(node);
    for (const id of node.references) {
      const referrers = this.referrers.get(id);
      if (referrers?.delete(node) && referrers.size === 0) this.referrers.delete(id);
    }
  }

  /** @param {MirrorNode} node */
  affectDependents({ facts, control }) {
    const { id } = facts.attributes;
    if (id) for (const referrer of this.referrers.get(id) ?? []) this.affected.add(referrer);
    const controlled = control && this.nodes.get(control);
    if (controlled) this.affected.add(controlled);
  }

  /** @param {MirrorNode} node */
  readContent(node) {
    const { elements, runs } = contentOf(node);
    const old = node.children;
    if (elements.length !== old.length || elements.some((each, at) => each !== old[at].element)) {
      node.children = elements.map((element) => this.adopt(element, node));
      const kept = new Set(node.children);
      for (const child of old) if (!kept.has(child)) this.orphans.push([child, node]);
      this.changed.add(node);
    }
    const same = (/** @type {Run} */ run, /** @type {number} */ at) =>
      run[0] === node.runs[at][0] && run[1] === node.runs[at][1];
    if (runs.length !== node.runs.length || !runs.every(same)) this.changed.add(node);
    node.runs = runs;
  }

  /** @param {Element} element @param {MirrorNode} parent */
  adopt(element, parent) {
    const node = this.nodes.get(element) ?? this.create(element, parent);
    if (node.parent !== parent) {
      node.parent = parent;
      node.stale = node.staleSubtree = true;
      this.changed.add(node);
    }
    return node;
  }

  /** @param {number[]} removed */
  dropOrphans(removed) {
    for (let next = this.orphans.pop(); next; next = this.orphans.pop()) {
      const [node, formerParent] = next;
      if (node.parent !== formerParent || !this.nodes.delete(node.element)) continue;
      this.unlink(node);
      this.bySerial.delete(node.serial);
      for (const set of [
        this.dialogs,
        this.measured,
        this.scrollers,
        this.fields,
        this.changed,
        this.page.secrets,
      ])
        set.delete(node);
      this.hosts.delete(node.element);
      removed.push(node.serial);
      for (const child of node.children) this.orphans.push([child, node]);
    }
  }

  /** No cheap signal tells which boxes moved, so all are read. */
  measure() {
    const layout = new Layout();
    /** @type {[number, Box][]} */
    const moved = [];
    for (const node of this.measured) {
      const { placement } = node;
      const boxChanged = layout.measure(node);
      if (node.placement !== placement) this.changed.add(node);
      if (boxChanged && node.box && !this.changed.has(node)) moved.push([node.serial, node.box]);
    }
    for (const node of this.scrollers) this.setScroll(node, scrollOf(node));
    return moved;
  }

  /** @param {MirrorNode} node @param {string} scroll */
  setScroll(node, scroll) {
    if (node.scroll !== scroll) this.changed.add(node);
    node.scroll = scroll;
  }
}

/** @param {Facts} one @param {Facts} other */
function areSame(one, other) {
  const names = Object.keys(one.attributes);
  return (
    one.role === other.role &&
    one.name === other.name &&
    one.id === other.id &&
    one.value === other.value &&
    one.states === other.states &&
    one.patterns === other.patterns &&
    one.labelFor === other.labelFor &&
    names.length === Object.keys(other.attributes).length &&
    names.every((name) => one.attributes[name] === other.attributes[name])
  );
}

/** The fields of the driver's `PageWidget` in order, which takes half the bytes. @param {MirrorNode} node */
function describe({ serial, parent, children, runs, facts, placement, box, scroll }) {
  return [
    serial,
    parent?.serial,
    children.map((child) => child.serial),
    facts.role,
    facts.name,
    facts.id,
    runs,
    facts.value,
    facts.states | placement,
    facts.patterns,
    box,
    facts.labelFor,
    scroll ? { ...facts.attributes, scroll } : facts.attributes,
  ];
}
