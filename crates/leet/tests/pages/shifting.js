// Each click on "Change", or press of F2, makes a few random changes, from the seed in the address.

let state = Number(location.search.slice(1)) * 2654435761;
const random = () => (state = (Math.imul(state, 1664525) + 1013904223) >>> 0) / 2 ** 32;
const pick = (items) => items[Math.floor(random() * items.length)];
const word = () => pick(["Ash", "Birch  tree", "Cedar", "", " ", "Élm 🌳", "12"]);
const id = () => pick(["a", "b", "c", "d"]);

const stage = document.querySelector("#stage");
const shadows = [];
const elements = () => [stage, ...shadows].flatMap((root) => [...root.querySelectorAll("*")]);
const any = (selector = "*") => pick(elements().filter((each) => each.matches(selector)));
const container = () =>
  any("div, section, li, td, label, fieldset, dialog, details, x-card") ?? stage;

const parts = [
  () => `<button>${word()} <span class="plain">${word()}</span></button>`,
  () => `<a href="#${id()}">${word()}<img src="data:," alt="${word()}"></a>`,
  () => `<label>${word()} <input value="${word()}"></label>`,
  () => `<label for="${id()}">${word()}</label>`,
  () => `<input id="${id()}" type="${pick(["text", "checkbox", "radio", "password"])}" name="n">`,
  () => `<span id="${id()}">${word()}</span>`,
  () => `<button aria-labelledby="${id()} ${id()}">${word()}</button>`,
  () => `<select><option>${word()}</option><option>Two</option></select>`,
  () => `<textarea required>${word()}</textarea>`,
  () => `<ul><li>${word()}</li><li class="on-hover">${word()}</li></ul>`,
  () => `<table><tr><th>${word()}</th></tr><tr><td>${word()}</td></tr></table>`,
  () => `<fieldset><legend>${word()}</legend><input type="checkbox"><label>x</label></fieldset>`,
  () => `<details><summary>${word()}</summary>${word()}<button>In</button></details>`,
  () =>
    `<section><header><h2>${word()}</h2></header><div class="on-focus">${word()}</div></section>`,
  () => `<dialog><button>${word()}</button></dialog>`,
  () => `<div contenteditable>${word()}</div>`,
  () => `<x-card>${word()}<b slot="title">${word()}</b></x-card>`,
];

const classes = "gone faint away tall loud hand box shut flat marked flag".split(" ");
const attributes = {
  "aria-hidden": () => "true",
  "aria-label": word,
  "aria-disabled": () => "true",
  "aria-expanded": () => "true",
  role: () => pick(["button", "navigation", "none", "checkbox", "heading"]),
  slot: () => "title",
  title: word,
  hidden: () => "",
  inert: () => "",
  disabled: () => "",
  id,
  for: id,
};

const add = () => container().insertAdjacentHTML(pick(["afterbegin", "beforeend"]), pick(parts)());
const changes = [
  add,
  add,
  add,
  () => any()?.remove(),
  () => {
    const [moved, into] = [any(), container()];
    if (moved && !moved.contains(into) && moved.getRootNode() === into.getRootNode())
      into.append(moved);
  },
  () => any("span, button, a, label, li, legend, h2, option")?.replaceChildren(word()),
  () => {
    const text = any()?.firstChild;
    if (text instanceof Text) text.data = word();
  },
  () => any()?.classList.toggle(pick(classes)),
  () => any("[class]")?.removeAttribute("class"),
  () =>
    any()?.style.setProperty(
      ...pick([
        ["width", "0"],
        ["display", "block"],
        ["cursor", "pointer"],
        ["text-transform", "uppercase"],
      ]),
    ),
  () => {
    const [element, name] = [any(), pick(Object.keys(attributes))];
    if (element?.hasAttribute(name)) element.removeAttribute(name);
    else element?.setAttribute(name, attributes[name]());
  },
  () => Object.assign(any("input[type=text], label input, textarea") ?? {}, { value: word() }),
  () => Object.assign(any("[type=checkbox], [type=radio]") ?? {}, { checked: random() < 0.6 }),
  () => Object.assign(any("select") ?? {}, { selectedIndex: pick([0, 1]) }),
  () => any("details")?.toggleAttribute("open"),
  () => any("input, button, a")?.focus(),
  () => any(".box")?.scrollBy(0, 25),
  () => scrollTo(0, random() * 300),
  () => {
    const host = any("x-card");
    if (!host || host.shadowRoot) return;
    shadows.push(host.attachShadow({ mode: "open" }));
    host.shadowRoot.innerHTML = `<button><slot name="title">None</slot></button><div><slot></slot></div>`;
  },
  () =>
    document.styleSheets[0].insertRule(
      pick(["h2::after { content: '!' }", "li { display: inline }", "td { cursor: pointer }"]),
    ),
  () => document.styleSheets[0].cssRules.length > 15 && document.styleSheets[0].deleteRule(0),
  () => (document.title = word()),
];

function change() {
  for (const dialog of elements().filter((each) => each.matches(":modal"))) dialog.close();
  for (let count = 1 + Math.floor(random() * 4); count > 0; count--) pick(changes)();
}

for (let count = 0; count < 25; count++) add();
document.querySelector("#change").addEventListener("click", change);
addEventListener("keydown", ({ key }) => {
  if (key === "F2") change();
  const dialog = any("dialog:not([open])");
  if (key === "F4" && dialog?.isConnected) dialog.showModal();
});
