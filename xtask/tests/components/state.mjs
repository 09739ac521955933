// Each page shows what its components hold, so that a replay can be compared with its recording.
const state = {};

export const main = document.querySelector("main");

export function show(key, value) {
  state[key] = value;
  const sorted = Object.entries(state).toSorted(([one], [other]) => one.localeCompare(other));
  document.querySelector("body > output").value = JSON.stringify(Object.fromEntries(sorted));
}
