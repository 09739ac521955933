// What `import … from "leet"` gives.

export { component, heuristic, rule } from "./definitions.js";
export { expect, inconclusive, skip } from "./expect.js";
