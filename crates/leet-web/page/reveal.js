// Whether the page's style brings an element into view on focus or hover, as it does a skip link.

import { isSelector, styleRules } from "./sheets.js";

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
    selectors = styleRules(root).flatMap(({ selector, style }) => {
      const always = selector.replace(UNTIL_DEMANDED, ":is(*)").replace(ON_DEMAND, ":is(*)");
      return always !== selector && moves(style) && isSelector(always) ? [always] : [];
    });
    selectorsByRoot.set(root, selectors);
  }
  return selectors.some((selector) => element.closest(selector));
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
