// Reads the page's style sheets, for what they can do that no observer sees.

const FAR_REACHING = /[~+]|:has\(/;
const READ_PROPERTIES = /^(text-transform|cursor|overflow-[xy]|position)$/;
/** Bounds the cost of a step on a page with very many such rules. */
const MOST_WATCHED = 200;

/** @typedef {{ selector: string, style: CSSStyleDeclaration }} StyleRule */

/** @param {Document | ShadowRoot} root */
function sheetsOf(root) {
  return [...root.styleSheets, ...root.adoptedStyleSheets].filter((sheet) => !sheet.disabled);
}

/** @param {CSSStyleSheet | null} sheet @returns {CSSRule[]} */
function rulesOf(sheet) {
  try {
    return [...(sheet?.cssRules ?? [])];
  } catch {
    // A sheet from another origin cannot be read.
    return [];
  }
}

/** Every style rule, with nesting resolved. @param {Document | ShadowRoot} root */
export function styleRules(root) {
  return sheetsOf(root).flatMap((sheet) => flatten(rulesOf(sheet), ""));
}

/** @param {Iterable<CSSRule>} rules @param {string} outer what `&` stands for @returns {StyleRule[]} */
function flatten(rules, outer) {
  return [...rules].flatMap((rule) => {
    if (rule instanceof CSSImportRule) return flatten(rulesOf(rule.styleSheet), outer);
    if (!(rule instanceof CSSStyleRule))
      return rule instanceof CSSGroupingRule ? flatten(rule.cssRules, outer) : [];
    const selector = outer ? rule.selectorText.replaceAll("&", `:is(${outer})`) : rule.selectorText;
    return [{ selector, style: rule.style }, ...flatten(rule.cssRules, selector)];
  });
}

/** Tells when the document's rules change, and when one that acts at a distance starts or stops to. */
export class SheetWatcher {
  constructor() {
    /** @type {(CSSStyleSheet | CSSRule)[]} */
    this.rules = [];
    /** What each far-reaching selector matched. @type {Map<string, Set<Element>>} */
    this.matches = new Map();
  }

  rulesChanged() {
    const rules = sheetsOf(document).flatMap((sheet) => [sheet, ...rulesOf(sheet)]);
    if (rules.length === this.rules.length && rules.every((rule, at) => rule === this.rules[at]))
      return false;
    this.rules = rules;
    const watched = styleRules(document).filter(reachesFar).slice(0, MOST_WATCHED);
    const selectors = watched.map(({ selector }) => selector.replace(/::[\w-]+/g, ":is(*)"));
    this.matches = new Map(selectors.filter(isSelector).map((selector) => [selector, new Set()]));
    return true;
  }

  /** The elements that a far-reaching rule has started or stopped to match. */
  restyled() {
    /** @type {Element[]} */
    const elements = [];
    for (const [selector, before] of this.matches) {
      const after = new Set(document.querySelectorAll(selector));
      for (const element of after) if (!before.delete(element)) elements.push(element);
      for (const element of before) elements.push(element);
      this.matches.set(selector, after);
    }
    return elements;
  }
}

/** @param {StyleRule} rule */
function reachesFar({ selector, style }) {
  if (!FAR_REACHING.test(selector)) return false;
  // Of a pseudo-element, only its text is part of any widget.
  if (selector.includes("::")) return !["", '""'].includes(style.content);
  return [...style].some((property) => READ_PROPERTIES.test(property));
}

/** Taking a part out of a selector can leave one that is none. @param {string} selector */
export function isSelector(selector) {
  try {
    document.documentElement.matches(selector);
    return true;
  } catch {
    return false;
  }
}
