import { Cart, inEuros, inWords } from "./cart";

const cart = new Cart();
const output = document.querySelector("output")!;

function on(name: string, act: () => void): void {
  const button = Object.assign(document.createElement("button"), { textContent: name });
  button.onclick = act;
  document.body.append(button);
}

on("Add", () => {
  cart.add({ name: "Assam", pence: 850 });
  output.value = inWords(cart.total());
});
on("Halve", async () => {
  await Promise.resolve();
  try {
    output.value = inWords(cart.total("HALF"));
  } catch (error) {
    output.value = String(error);
  }
});
on("Remove", () => {
  cart.remove("Assam");
  output.value = inEuros(cart.total());
});
