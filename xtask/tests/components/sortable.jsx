import Sortable from "sortablejs";
import { main, show } from "./state.mjs";

const LISTS = { "To do": ["Boil water", "Warm pot", "Weigh leaves", "Set timer"], Doing: ["Buy milk", "Find cups"], Done: ["Pick tea"] };

main.style.display = "flex";
for (const [title, tasks] of Object.entries(LISTS)) {
  const list = Object.assign(document.createElement("ul"), { ariaLabel: title });
  list.style = "width: 220px; height: 420px; margin: 10px; padding: 10px; list-style: none; background: #eee";
  list.innerHTML = tasks.map((task) => `<li style="height: 44px; margin-bottom: 6px; background: white">${task}</li>`).join("");
  main.append(list);
  const onSort = () => show(title, [...list.children].map((item) => item.textContent));
  // The last list follows the pointer itself, and the others use the browser's drag and drop.
  Sortable.create(list, { group: "tasks", animation: 150, forceFallback: title === "Done", onSort });
}
