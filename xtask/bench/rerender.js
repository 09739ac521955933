// Has React take the cards over, and render all of them again at each click.

/** @type {{ createElement(tag: string, properties: object, ...children: unknown[]): unknown }} */
const { createElement } = Reflect.get(window, "React");
/** @type {{ createRoot(holder: Element): { render(tree: unknown): void } }} */
const { createRoot } = Reflect.get(window, "ReactDOM");
const list = /** @type {Element} */ (document.querySelector(".cards"));

/** @param {Node} node @returns {() => unknown} */
function componentOf(node) {
  if (!(node instanceof Element)) return () => node.textContent;
  const properties = Object.fromEntries([...node.attributes].map((own) => [own.name, own.value]));
  const children = [...node.childNodes].map(componentOf);
  return () => createElement(node.localName, properties, ...children.map((child) => child()));
}

const cards = [...list.children].map(componentOf);
const root = createRoot(list);
const render = () => root.render(cards.map((card) => card()));
render();
document.addEventListener("click", render);
