// Shadow roots, closed ones too. The page's own world hands those over, and the driver those from HTML.

/** @type {WeakMap<Element, ShadowRoot>} */
const closed = new WeakMap();
/** @type {((root: ShadowRoot) => void)[]} */
const listeners = [];
const MOST_SUSPECTS = 100;
/** The elements that the standard lets have a shadow root, beside custom ones. */
const MAY_HOST = /-|^(article|aside|blockquote|div|footer|h\d|header|main|nav|p|section|span)$/;

/** @param {Element} element */
export function shadowOf(element) {
  return element.shadowRoot ?? closed.get(element);
}

/** @param {Element | Text} node */
export function slotOf(node) {
  const root = node.parentElement && closed.get(node.parentElement);
  if (!root) return node.assignedSlot;
  return [...root.querySelectorAll("slot")].find((slot) => slot.assignedNodes().includes(node));
}

/** @param {(root: ShadowRoot) => void} listener */
export function onClosedRoot(listener) {
  listeners.push(listener);
}

/** @param {unknown} root */
export function adoptRoot(root) {
  if (!(root instanceof ShadowRoot)) return;
  closed.set(root.host, root);
  for (const listener of listeners) listener(root);
}

/** A closed root cannot travel in an event, so a node does, which is then put into it for an instant. */
export function receiveClosedRoots() {
  /** @type {Node | undefined} */
  let carrier;
  window.addEventListener(`${SETTINGS.bridge}-root`, (event) => {
    const { relatedTarget } = /** @type {FocusEvent} */ (event);
    if (relatedTarget instanceof Node) carrier = relatedTarget;
    else adoptRoot(carrier?.parentNode);
  });
}

/**
 * Elements that may have a closed root from the page's HTML, which no script sees come.
 * @param {Iterable<import("./nodes.js").MirrorNode>} nodes
 */
export function suspectsAmong(nodes) {
  const suspects = [];
  for (const { element, tag, boxless } of nodes) {
    const isCustom = tag.includes("-");
    if (boxless || (!isCustom && element.hasChildNodes())) continue;
    if (!MAY_HOST.test(tag) || shadowOf(element)) continue;
    if (isCustom || isFilled(element)) suspects.push(element);
    if (suspects.length === MOST_SUSPECTS) break;
  }
  return suspects;
}

/** Whether an empty element has a height that its style does not explain. @param {Element} element */
function isFilled(element) {
  const style = getComputedStyle(element);
  const padding = parseFloat(style.paddingTop) + parseFloat(style.paddingBottom);
  if (element.getBoundingClientRect().height <= padding + 4) return false;
  const hasPseudo = ["::before", "::after"].some(
    (pseudo) => getComputedStyle(element, pseudo).content !== "none",
  );
  return !hasPseudo && String(element.computedStyleMap().get("height")) === "auto";
}
