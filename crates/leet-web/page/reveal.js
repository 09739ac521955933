// Whether the page's style brings an element into view on focus or hover, as it does a skip link.

const ON_DEMAND = /:(focus-within|focus-visible|focus|hover)(?![\w-])/g;
const UNTIL_DEMANDED = /:not\(\s*:(focus-within|focus-visible|focus|hover)\b[^)]*\)/g;
const PLACES =
  /^(position|top|left|right|bottom|inset|margin-(top|left|inline|block)|translate|transform$|scale|(max-)?(width|height))/;
/** A lift of a few pixels is an effect, and reveals nothing. */
const NUDGE =
  /^((translate[XY]?\()?-?[\d.]{1,3}px(, ?-?[\d.]{1,3}px)?\)?|scale\((1\.|0?\.9)\d*\))$/;

/** @type {WeakMap<Document | ShadowRoot, string[]>} */
let selectorsByRoot = new WeakMap();

export function forgetStyleSheets() {
  selectorsByRoot = new WeakMap();
}

/** @param {Element} element */
export function isRevealedByStyle(element) {
  // A link within the page is a skip link, whether a script or a sheet from elsewhere reveals it.
  if (element instanceof HTMLAnchorElement && /^#[^/!]/.test(element.getAttribute("href") ?? ""))
    return true;
  const root = element.getRootNode();
  if (!(root instanceof Document || root instanceof ShadowRoot)) return false;
  let selectors = selectorsByRoot.get(root);
  if (!selectors) {
    const sheets = [...root.styleSheets, ...root.adoptedStyleSheets];
    selectors = sheets.flatMap((sheet) => revealingSelectors(rulesOf(sheet), ""));
    selectorsByRoot.set(root, selectors);
  }
  return selectors.some((selector) => {
    try {
      return element.closest(selector) !== null;
    } catch {
      // Taking a pseudo-class out can leave a selector that is none.
      return false;
    }
  });
}

/** @param {CSSStyleSheet | null} sheet */
export function rulesOf(sheet) {
  try {
    return sheet?.cssRules ?? [];
  } catch {
    // A sheet from another origin cannot be read.
    return [];
  }
}

/** @param {Iterable<CSSRule>} rules @param {string} outer the selector that `&` stands for @returns {string[]} */
function revealingSelectors(rules, outer) {
  return [...rules].flatMap((rule) => {
    if (rule instanceof CSSImportRule) return revealingSelectors(rulesOf(rule.styleSheet), outer);
    if (!(rule instanceof CSSStyleRule)) {
      return rule instanceof CSSGroupingRule ? revealingSelectors(rule.cssRules, outer) : [];
    }
    const selector = outer ? rule.selectorText.replaceAll("&", `:is(${outer})`) : rule.selectorText;
    const nested = revealingSelectors(rule.cssRules, selector);
    const always = selector.replace(UNTIL_DEMANDED, ":is(*)").replace(ON_DEMAND, ":is(*)");
    return always !== selector && moves(rule.style) ? [always, ...nested] : nested;
  });
}

/** @param {CSSStyleDeclaration} style */
function moves(style) {
  return [...style].some((property) => {
    const value = style.getPropertyValue(property);
    const nudges =
      /^(transform|translate)$/.test(property) &&
      NUDGE.test(value) &&
      parseFloat(value.replace(/^\D*\(/, "")) !== 0;
    return PLACES.test(property) && !nudges && !(property === "position" && value === "relative");
  });
}
