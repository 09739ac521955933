// Finds the element that a map's entry is about, and its labels.

/** @param {string} path such as `#order/div[2]/button` */
export function atPath(path) {
  const [start, ...steps] = path.split("/");
  /** @type {Element | null | undefined} */
  let element = start.startsWith("#")
    ? document.getElementById(start.slice(1))
    : document.documentElement;
  for (const step of steps) {
    const [tag, number = "1"] = step.split(/[[\]]/);
    /** @type {Element[]} */
    const alike = [...(element?.children ?? [])].filter((child) => child.localName === tag);
    element = alike[Number(number) - 1];
  }
  if (element instanceof HTMLElement) return element;
  throw new Error(`nothing is at ${path}`);
}

/** @param {HTMLElement} element */
export function labelsOf(element) {
  return [...document.querySelectorAll("label")].filter((label) => label.control === element);
}
