// Builds elements. Text only ever becomes text nodes.

/** @typedef {Node | string | number | false | null | undefined} Child */

/**
 * A property that starts with `on` is a listener, and any other an attribute.
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Record<string, string | number | boolean | undefined | ((event: any) => unknown)>} properties
 * @param {(Child | Child[])[]} children
 */
export function h(tag, properties = {}, ...children) {
  const element = document.createElement(tag);
  for (const [name, value] of Object.entries(properties)) {
    if (typeof value === "function") element.addEventListener(name.slice(2), value);
    else if (value !== undefined && value !== false)
      element.setAttribute(name, value === true ? "" : String(value));
  }
  return fill(element, ...children);
}

/** @template {Element} Parent @param {Parent} parent @param {(Child | Child[])[]} children */
export function fill(parent, ...children) {
  const content = new DocumentFragment();
  for (const child of children.flat()) {
    if (child || child === 0) content.append(child instanceof Node ? child : String(child));
  }
  parent.replaceChildren(content);
  return parent;
}

/** @param {string} label @param {(event: MouseEvent) => unknown} onclick @param {string} [look] */
export function button(label, onclick, look) {
  return h("button", { type: "button", class: look, onclick }, label);
}

/** @param {string} kind @param {string | number} [text] */
export function badge(kind, text = kind) {
  return h("span", { class: `badge ${kind}` }, text);
}

/** @param {number} number @param {string} noun */
export function counted(number, noun) {
  return `${number.toLocaleString("en")} ${noun}${number === 1 ? "" : "s"}`;
}

/** @param {number} ms */
export function duration(ms) {
  return ms < 1000 ? `${Math.round(ms)} ms` : `${(ms / 1000).toFixed(1)} s`;
}

/** Nothing, if there is no content. @param {string} heading @param {(Child | Child[])[]} content */
export function part(heading, ...content) {
  return content.flat().some(Boolean) && h("section", {}, h("h3", {}, heading), ...content);
}

/** Names with their values, leaving out those with none. @param {[string, Child][]} pairs */
export function factList(pairs) {
  const given = pairs.filter(([, value]) => value);
  return h(
    "dl",
    {},
    given.flatMap(([name, value]) => [h("dt", {}, name), h("dd", {}, value)]),
  );
}

/** @param {string | null | undefined} text */
export function code(text) {
  return text && h("code", {}, text);
}

/** @param {string} label @param {() => string} text */
export function copyButton(label, text) {
  const copier = button(label, async () => {
    const copied = navigator.clipboard?.writeText(text()) ?? Promise.reject();
    await copied.then(
      () => (copier.textContent = "Copied"),
      // A page from a plain http server has no clipboard.
      () => copier.replaceWith(h("textarea", { readonly: true, "aria-label": label }, text())),
    );
    copier.addEventListener("blur", () => (copier.textContent = label), { once: true });
  });
  return copier;
}
