// Turns an element into one of another kind that does the same.

/** Gives the element that now takes the input. @param {HTMLElement} element */
export function retype(element) {
  if (element instanceof HTMLInputElement) return retypeInput(element);
  if (element instanceof HTMLTextAreaElement) return inputFor(element);
  if (element instanceof HTMLSelectElement) return Object.assign(element, { size: 4 });
  if (element instanceof HTMLButtonElement) return controlFor(element, "a", { href: "#" });
  return controlFor(element, "button", { type: "button" });
}

/** @param {HTMLInputElement} input */
function retypeInput(input) {
  switch (input.type) {
    case "checkbox":
      return Object.assign(input, { role: "switch" });
    case "submit": {
      const button = sibling(input, "button");
      button.textContent = input.value;
      input.remove();
      return button;
    }
    case "text":
      return Object.assign(input, { type: "search" });
    default:
      return Object.assign(input, { type: "text" });
  }
}

/** A new element with the same attributes, just before the old. @template {keyof HTMLElementTagNameMap} Tag @param {HTMLElement} old @param {Tag} tag */
function sibling(old, tag) {
  const element = document.createElement(tag);
  for (const { name, value } of old.attributes) element.setAttribute(name, value);
  old.before(element);
  return element;
}

/** The app's handlers are bound to the old element, so it stays, unseen. @template {keyof HTMLElementTagNameMap} Tag @param {HTMLElement} old @param {Tag} tag */
function standIn(old, tag) {
  const element = sibling(old, tag);
  old.removeAttribute("id");
  old.style.setProperty("display", "none", "important");
  new MutationObserver(() => {
    if (!old.isConnected) element.remove();
  }).observe(document, { childList: true, subtree: true });
  return element;
}

/** @param {HTMLTextAreaElement} old */
function inputFor(old) {
  const field = standIn(old, "input");
  field.value = old.value;
  field.addEventListener("input", () => {
    // React notices a value only if it is set past the setter that React puts on the element.
    Reflect.set(HTMLTextAreaElement.prototype, "value", field.value, old);
    old.dispatchEvent(new Event("input", { bubbles: true }));
  });
  return field;
}

/** @param {HTMLElement} old @param {"a" | "button"} tag @param {Record<string, string>} attributes */
function controlFor(old, tag, attributes) {
  /** @type {HTMLElement} */
  const control = standIn(old, tag);
  for (const name of ["href", "type", "role"]) control.removeAttribute(name);
  const follow = () => {
    for (const { name, value } of old.attributes) {
      if (/^(aria-|class$|title$)/.test(name)) control.setAttribute(name, value);
    }
    control.replaceChildren(...old.cloneNode(true).childNodes);
  };
  for (const [name, value] of Object.entries(attributes)) control.setAttribute(name, value);
  follow();
  const everything = { attributes: true, characterData: true, childList: true, subtree: true };
  new MutationObserver(follow).observe(old, everything);
  control.addEventListener("click", (event) => {
    event.preventDefault();
    event.stopPropagation();
    old.click();
  });
  return control;
}
