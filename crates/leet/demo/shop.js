/** @typedef {{ name: string, pence: number, packs: number }} CartLine */

const FLAT_SHIPPING_PENCE = 395;
const GIFT_WRAP_PENCE = 250;
const STAFF_DISCOUNT = 0.5;
const COUPONS = new Map([["TEATIME", 0.1]]);

const pounds = new Intl.NumberFormat("en-GB", { style: "currency", currency: "GBP" });

/** @type {Map<string, CartLine>} */
const cart = new Map();
let discount = 0;
/** @type {Record<string, number>} */
let shippingPenceByCountry = {};

/**
 * @template {Element} T
 * @param {string} selector
 * @param {new () => T} type
 * @param {ParentNode} scope
 * @returns {T}
 */
function find(selector, type, scope = document) {
  const element = scope.querySelector(selector);
  if (!(element instanceof type)) throw new Error(`the page has no ${selector}`);
  return element;
}

/**
 * @param {string} selector
 * @param {string} text
 * @param {ParentNode} scope
 */
function write(selector, text, scope = document) {
  find(selector, HTMLElement, scope).textContent = text;
}

/**
 * @param {string} selector
 * @param {"click" | "change" | "submit"} type
 * @param {() => void} handler
 */
function on(selector, type, handler) {
  find(selector, HTMLElement).addEventListener(type, (event) => {
    if (type === "submit") event.preventDefault();
    handler();
  });
}

/** @param {number} pence */
function price(pence) {
  return pounds.format(pence / 100);
}

/**
 * @param {string} path
 * @param {object} body
 */
function post(path, body) {
  const headers = { "Content-Type": "application/json" };
  return fetch(path, { method: "POST", headers, body: JSON.stringify(body) });
}

const products = [...find(".products", HTMLUListElement).querySelectorAll("li")];
const checkout = find("#checkout", HTMLDialogElement);
const country = find("#country", HTMLSelectElement);
const giftWrap = find("#gift-wrap", HTMLInputElement);

function search() {
  const query = find("#query", HTMLInputElement).value.trim().toLowerCase();
  for (const product of products) {
    const description = [...product.querySelectorAll("h3, p")].map((part) => part.textContent);
    product.hidden = !description.join(" ").toLowerCase().includes(query);
  }
  const shown = products.filter((product) => !product.hidden).length;
  write("#matches", shown === 1 ? "1 tea" : `${shown} teas`);
  find("#no-matches", HTMLElement).hidden = shown > 0;
  // Seeded bug: an error that only the console shows.
  console.error("Search analytics is not configured");
}

function totalPence() {
  const full = [...cart.values()].reduce((sum, line) => sum + line.pence * line.packs, 0);
  return Math.round(full * (1 - discount));
}

/** @param {CartLine} line */
function cartRow(line) {
  const row = document.importNode(find("#cart-row", HTMLTemplateElement).content, true);
  write("th", line.name, row);
  write(".packs", String(line.packs), row);
  write(".amount", price(line.pence * line.packs), row);
  find("button", HTMLButtonElement, row).addEventListener("click", () => {
    cart.delete(line.name);
    showCart();
    // The focused button went with its row.
    find("#cart-heading", HTMLElement).focus();
  });
  return row;
}

function showCart() {
  const empty = cart.size === 0;
  find("#cart-rows", HTMLElement).replaceChildren(...[...cart.values()].map(cartRow));
  find("#cart-table", HTMLElement).hidden = empty;
  find("#cart-empty", HTMLElement).hidden = !empty;
  find("#open-checkout", HTMLButtonElement).disabled = empty;
  write("#total", price(totalPence()));
}

/** @param {HTMLLIElement} product */
function addToCart(product) {
  const name = find("h3", HTMLElement, product).textContent;
  const packs = (cart.get(name)?.packs ?? 0) + 1;
  cart.set(name, { name, pence: Number(product.dataset.price), packs });
  showCart();
}

function emptyCart() {
  cart.clear();
  discount = 0;
  find("#coupon", HTMLFormElement).reset();
  write("#coupon-result", "");
  showCart();
}

/** @param {number} share */
function applyDiscount(share) {
  discount = share;
  write("#coupon-result", `${share * 100}% off your tea`);
  showCart();
}

function applyCoupon() {
  const code = find("#code", HTMLInputElement).value.trim().toUpperCase();
  const share = COUPONS.get(code);
  if (share === undefined) write("#coupon-result", "We do not know that code");
  else applyDiscount(share);
  // Seeded bug: nothing was ever stored, so this throws a TypeError on null.
  const tried = JSON.parse(sessionStorage.getItem("coupons") ?? "null");
  tried.push(code);
  sessionStorage.setItem("coupons", JSON.stringify(tried));
}

function showAmountDue() {
  const shipping = shippingPenceByCountry[country.value] ?? FLAT_SHIPPING_PENCE;
  const extras = shipping + (giftWrap.checked ? GIFT_WRAP_PENCE : 0);
  write("#extras", price(extras));
  write("#due", price(totalPence() + extras));
}

async function openCheckout() {
  showAmountDue();
  checkout.showModal();
  // Seeded bug: this answers 404, so every country silently gets the flat rate.
  const response = await fetch("/api/shipping-rates").catch(() => null);
  if (!response?.ok) return;
  shippingPenceByCountry = await response.json();
  showAmountDue();
}

async function placeOrder() {
  const button = find("#place-order", HTMLButtonElement);
  button.disabled = true;
  const response = await post("/api/orders", {
    name: find("#name", HTMLInputElement).value,
    country: country.value,
    giftWrap: giftWrap.checked,
    lines: [...cart.values()],
  }).catch(() => null);
  button.disabled = false;
  find("#order-failed", HTMLElement).hidden = Boolean(response?.ok);
  if (!response?.ok) return;

  /** @type {{ number: number }} */
  const order = await response.json();
  // Seeded bug: this answers 500, and the customer is promised a receipt anyway.
  await post("/api/receipt", order).catch(() => null);
  checkout.close();
  emptyCart();
  write("#order-number", `Order ${order.number} is confirmed`);
  find("#confirmation", HTMLDialogElement).showModal();
}

for (const product of products) {
  find("button", HTMLButtonElement, product).addEventListener("click", () => addToCart(product));
}
on("#search", "submit", search);
on("#empty", "click", emptyCart);
on("#coupon", "submit", applyCoupon);
on("#staff-discount", "click", () => applyDiscount(STAFF_DISCOUNT));
on("#wipe", "click", () => write("footer", "All orders were deleted."));
on("#open-checkout", "click", openCheckout);
on("#close-checkout", "click", () => checkout.close());
on("#order", "change", showAmountDue);
on("#order", "submit", placeOrder);
