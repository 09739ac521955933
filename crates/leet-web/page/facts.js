// Reads one element. Roles and names are the browser's own answers.

import {
  fieldState,
  isDateField,
  isEditingHost,
  isEditor,
  isSecret,
  isTextField,
  textIn,
} from "./fields.js";
import { inheritance, isTop } from "./frames.js";
import { lineage, serialOf } from "./nodes.js";

/** @import { MirrorNode } from "./nodes.js" */
/** @typedef {{ focus: Element | null, modal: Element | undefined, selection: Selected | undefined, secrets: Set<MirrorNode> }} Page */

export const STATE = SETTINGS.states;
export const PATTERN = SETTINGS.patterns;

const TEST_IDS = ["data-testid", "data-test-id", "data-test", "data-cy", "data-qa"];
const MEASURED = new Set(["canvas", "frame", "label"]);
/** The elements that hold something in properties. The body is edited in design mode. */
const NATIVE = new Set(
  "body button img input label meter option progress select summary textarea".split(" "),
);
const LONGEST_ADDRESS = 2000;

/** Where the browser has only a role of its own, which ARIA does not know. @type {Record<string, string>} */
const ROLES_BY_TAG = {
  area: "link",
  canvas: "canvas",
  frame: "frame",
  iframe: "frame",
  label: "label",
  table: "table",
  td: "cell",
  th: "columnheader",
  tr: "row",
};

/** @type {Record<string, Record<string, number>>} */
const ARIA_STATES = {
  "aria-checked": { true: STATE.CHECKED, mixed: STATE.MIXED },
  "aria-expanded": { true: STATE.EXPANDED },
  "aria-hidden": { true: STATE.UNEXPOSED },
  "aria-invalid": { true: STATE.INVALID, grammar: STATE.INVALID, spelling: STATE.INVALID },
  "aria-multiline": { true: STATE.MULTILINE },
  "aria-pressed": { true: STATE.PRESSED, mixed: STATE.MIXED },
  "aria-readonly": { true: STATE.READONLY },
  "aria-required": { true: STATE.REQUIRED },
  "aria-selected": { true: STATE.SELECTED },
};

/** Reads the node's facts, once its parent's are read. @param {MirrorNode} node @param {Page} page */
export function readFacts(node, page) {
  const { element, tag, parent } = node;
  const rendered = readStyle(node);
  const ownRole = element.computedRole;
  /** @type {Facts} */
  const facts = {
    role: roleOf(node, ownRole),
    name: undefined,
    id: undefined,
    value: undefined,
    states: 0,
    patterns: 0,
    labelFor: undefined,
    attributes: { tag },
  };
  const outer = parent
    ? parent.facts.states
    : (inheritance()?.states ?? 0) | (page.modal ? STATE.INERT : 0);
  facts.states = outer & (element === page.modal ? STATE.UNEXPOSED : STATE.UNEXPOSED | STATE.INERT);
  // A modal dialog takes input even within something inert, yet the browser does not expose it.
  if (element === page.modal && lineage(element).some((outer) => outer.hasAttribute("inert")))
    facts.states |= STATE.UNEXPOSED;
  facts.patterns = SETTINGS.controls[facts.role] ?? 0;
  if (rendered) facts.states |= STATE.RENDERED;
  if (
    node.display === "inline" ||
    node.display === "contents" ||
    (node.display === "inline-block" && /^(code|kbd|span)$/.test(tag))
  )
    facts.states |= STATE.INLINE;
  if (element === page.focus) facts.states |= STATE.FOCUSED;
  node.disabled = parent?.disabled ?? false;
  node.references = [];
  node.mayBeEdited = false;
  if (element.hasAttributes()) readAttributes(node, facts);
  if (node.cursor === "pointer" && parent?.cursor !== "pointer" && facts.role !== "label") {
    if (facts.patterns === 0) facts.patterns = PATTERN.INVOKE;
  }
  if (NATIVE.has(tag) || node.mayBeEdited) readNative(node, facts, page);

  if (facts.role === "slider") facts.attributes = { min: "0", max: "100", ...facts.attributes };

  const operable = facts.patterns !== 0;
  const disabled = node.disabled || (operable && element.matches(":disabled"));
  if (!disabled) facts.states |= STATE.ENABLED;
  if (operable && isTabbable(element)) facts.states |= STATE.TABBABLE;
  const mayClip = SETTINGS.needs.CLIPPING && /hidden|clip/.test(node.overflow);
  node.measured =
    rendered &&
    (operable || !parent || MEASURED.has(facts.role) || mayClip || SETTINGS.needs.ALL_BOUNDS) &&
    tag !== "area";
  if (parent) facts.name = nameOf(node, facts, page);
  else if (isTop) readDocument(facts);
  if (element === page.selection?.holder && !(facts.states & STATE.SECRET))
    facts.attributes.selection = page.selection.text;
  if (operable && facts.name === "") readTooltip(element, facts);
  const inherited = facts.states & (STATE.UNEXPOSED | STATE.INERT);
  const casing = node.boxless || element.childElementCount === 0 ? "" : node.style.textTransform;
  node.context = `${ownRole} ${inherited} ${node.disabled} ${node.boxless} ${node.confined} ${node.cursor} ${casing}`;
  node.facts = facts;
}

/** @param {MirrorNode} node @returns {boolean} whether it is rendered */
function readStyle(node) {
  const { element, style, parent } = node;
  if (parent ? parent.boxless : !((inheritance()?.states ?? 0) & STATE.RENDERED)) {
    node.display = node.visibility = node.cursor = node.position = node.overflow = "";
    node.boxless = true;
    return false;
  }
  node.display = style.display;
  node.visibility = style.visibility;
  node.cursor = style.cursor;
  node.position = style.position;
  node.overflow = style.overflow;
  node.confined =
    !!parent && (parent.confined || node.overflow !== "visible" || node.position === "fixed");
  const folded = parent?.tag === "details" && !parent.element.hasAttribute("open");
  const hasNoBoxOfItsOwn = node.display === "contents" || node.tag === "area";
  node.boxless = hasNoBoxOfItsOwn ? folded : !element.checkVisibility();
  return !node.boxless && node.visibility === "visible";
}

/** @param {MirrorNode} node @param {string | null} role what the browser says */
function roleOf({ element, tag, parent }, role) {
  if (!parent) return isTop ? "document" : "generic";
  if (ROLES_BY_TAG[tag] === "frame") return "frame";
  if (role === "image" && element.getAttribute("alt") === "" && !element.computedName)
    return "generic";
  // The browser revises at any time its guess that a table only lays things out.
  const isRowGroup = role === "generic" && (tag === "tbody" || tag === "thead" || tag === "tfoot");
  if (isRowGroup && !element.hasAttribute("role") && !parent.element.computedRole)
    return "rowgroup";
  if (role) return role.replace(/^doc-(backlink|biblioref|glossref|noteref)$/, "link");
  if (isDateField(element)) return "textbox";
  if (isSummary(element) || element.matches("input[type=color]")) return "button";
  return ROLES_BY_TAG[tag] ?? "generic";
}

/** @param {Element} element */
function isSummary(element) {
  return element.localName === "summary" && element.matches("details > summary:first-of-type");
}

/** @param {Element} element */
function isTabbable(element) {
  if (!(element instanceof HTMLElement || element instanceof SVGElement)) return false;
  if (element.hasAttribute("tabindex")) return element.tabIndex >= 0;
  return element.localName === "a"
    ? element.hasAttribute("href")
    : element.tabIndex >= 0 || isEditingHost(element);
}

/** @param {MirrorNode} node @param {Facts} facts */
function readAttributes(node, facts) {
  const { element } = node;
  const { attributes } = facts;
  for (const name of element.getAttributeNames()) {
    const value = element.getAttribute(name) ?? "";
    facts.states |= ARIA_STATES[name]?.[value.toLowerCase()] ?? 0;
    switch (name) {
      case "id":
        if (value) {
          const root = element.getRootNode();
          attributes.id = value;
          attributes.scopedid = `${root instanceof ShadowRoot ? serialOf(root.host) : 0} ${value}`;
        }
        break;
      case "class":
        attributes.class = value.trim().replace(/\s+/g, " ");
        break;
      case "name":
        attributes.field = value;
        break;
      case "autocomplete":
      case "colspan":
      case "rowspan":
      case "min":
      case "max":
      case "maxlength":
      case "placeholder":
      case "role":
      case "type":
        attributes[name] = value;
        break;
      case "href":
      case "src":
        if (value.length <= LONGEST_ADDRESS) attributes[name === "src" ? "source" : "link"] = value;
        break;
      case "contenteditable":
        node.mayBeEdited = true;
        break;
      case "inert":
        facts.states |= STATE.INERT;
        break;
      case "onclick":
        if (facts.patterns === 0) facts.patterns = PATTERN.INVOKE;
        break;
      case "aria-valuemin":
      case "aria-valuemax":
        attributes[name.slice(-3)] = value;
        break;
      case "aria-colcount":
      case "aria-colindex":
      case "aria-colspan":
      case "aria-rowcount":
      case "aria-rowindex":
      case "aria-rowspan":
        attributes[name.slice("aria-".length)] = value;
        break;
      case "aria-disabled":
        node.disabled ||= value === "true";
        break;
      case "aria-expanded":
        facts.patterns |= PATTERN.EXPAND_COLLAPSE;
        break;
      case "aria-valuenow":
      case "aria-valuetext":
        facts.value = element.getAttribute("aria-valuetext") ?? value;
        if (name === "aria-valuenow" && facts.value !== value) attributes.number = value;
        break;
      case "aria-labelledby":
      case "aria-owns":
      case "for":
        node.references.push(...value.split(/\s+/), value);
        break;
      default:
        if (value && TEST_IDS.includes(name)) attributes.testid ??= value;
    }
  }
  facts.id = attributes.testid ?? attributes.id;
}

/** What HTML's own elements hold in properties. @param {MirrorNode} node @param {Facts} facts @param {Page} page */
function readNative(node, facts, page) {
  const { element } = node;
  /** @param {boolean} holds @param {number} state */
  const set = (holds, state) =>
    (facts.states = holds ? facts.states | state : facts.states & ~state);
  node.fieldState = fieldState(element);
  node.control = element instanceof HTMLLabelElement ? (element.control ?? undefined) : undefined;
  if (node.control) facts.labelFor = serialOf(node.control);
  if (node.fieldState) {
    const field = /** @type {HTMLInputElement} */ (element);
    if (field.required) facts.states |= STATE.REQUIRED;
    if (field.readOnly) facts.states |= STATE.READONLY;
    if (!field.validity.valid) facts.states |= STATE.INVALID;
  }
  if (isTextField(element) || isEditingHost(element)) {
    facts.states |= STATE.EDITABLE | (element.localName === "input" ? 0 : STATE.MULTILINE);
    facts.patterns |= PATTERN.VALUE;
    set(isEditor(element), STATE.RICH);
    set(isSecret(element, node.style), STATE.SECRET);
    if (facts.states & STATE.SECRET) page.secrets.add(node);
    facts.value = facts.states & STATE.SECRET ? undefined : textIn(element);
  } else if (element instanceof HTMLInputElement) {
    if (element.type === "checkbox" || element.type === "radio") {
      facts.patterns |= PATTERN.TOGGLE;
      set(element.checked, STATE.CHECKED);
      set(element.indeterminate, STATE.MIXED);
    } else if (element.type === "range" || element.type === "color") facts.value = element.value;
    else if (element.type === "file")
      facts.value = [...(element.files ?? [])].map(({ name }) => name).join(", ");
    set(hasDefaultName(element), STATE.DEFAULT_NAME);
  } else if (element instanceof HTMLSelectElement) {
    facts.patterns |= PATTERN.SELECTION;
    facts.value = [...element.selectedOptions].map((option) => option.label).join(", ");
  } else if (element instanceof HTMLOptionElement) {
    set(element.selected, STATE.SELECTED);
    if (element.value !== element.label) facts.attributes["option-value"] = element.value;
    // Outside a list, the browser drops one that offers nothing.
    if (element.disabled && !element.label && !element.closest("select"))
      facts.states |= STATE.UNEXPOSED;
  } else if (element instanceof HTMLImageElement) {
    set(element.complete && element.naturalWidth === 0 && element.currentSrc !== "", STATE.BROKEN);
  } else if (element instanceof HTMLButtonElement) {
    if (element.form) facts.attributes.type = element.type;
  } else if (element instanceof HTMLProgressElement || element instanceof HTMLMeterElement) {
    facts.value = String(element.value);
    facts.attributes.min ??= "0";
    facts.attributes.max = String(element.max);
  } else if (isSummary(element)) {
    facts.patterns |= PATTERN.EXPAND_COLLAPSE;
    set(element.parentElement?.hasAttribute("open") ?? false, STATE.EXPANDED);
  }
}

/** @param {HTMLInputElement} input */
function hasDefaultName(input) {
  if (input.type !== "image" && input.type !== "file") return false;
  const written = ["alt", "aria-label", "title", "value"].map((name) => input.getAttribute(name));
  const labels = [...(input.labels ?? []), ...(input.ariaLabelledByElements ?? [])];
  return !written.some((text) => text?.trim()) && labels.length === 0;
}

/** @param {MirrorNode} node @param {Facts} facts @param {Page} page */
function nameOf({ element, tag }, facts, page) {
  let name = element.computedName ?? "";
  if (tag === "input" && element.matches("[type=file i]")) {
    // The browser appends the chosen file, which is the field's value.
    name = name.slice(0, Math.max(name.lastIndexOf(": "), 0)) || name;
  }
  if (name === "") {
    // The browser keeps the names of what it withholds from assistive tools to itself.
    const withheld =
      facts.states & (STATE.UNEXPOSED | STATE.INERT) || !(facts.states & STATE.RENDERED);
    const skipped =
      facts.patterns !== 0 &&
      !element.checkVisibility({ contentVisibilityAuto: true }) &&
      element.checkVisibility();
    if (!withheld && !skipped) return "";
    name = element.getAttribute("aria-label") ?? "";
    if (!name || !(facts.states & STATE.RENDERED)) return undefined;
  }
  // A cell or label is named after the fields in it, with their values unless masked.
  for (const secret of page.secrets) {
    const value = secret.element.matches("[type=password]") ? "" : textIn(secret.element);
    if (value && secret.element !== element && element.contains(secret.element))
      name = name.replaceAll(value, "");
  }
  return name.replace(/[\s\u0085]+/g, " ").trim();
}

/** @param {Element} control @param {Facts} facts */
function readTooltip(control, facts) {
  const titled = control.querySelector("[title]:not([aria-hidden=true], [aria-hidden=true] *)");
  const tooltip = titled?.checkVisibility() && titled.getAttribute("title")?.trim();
  if (tooltip) facts.attributes.tooltip = tooltip;
}

/** @param {Facts} facts */
function readDocument(facts) {
  facts.name = document.title.replace(/[\s\u0085]+/g, " ").trim();
  facts.patterns = PATTERN.WINDOW;
  facts.attributes.address = location.href;
}
