// Which lines of each file have run.

import { button, code, h } from "./dom.js";
import { gauge } from "./screens.js";

/** @import { Row } from "./browser.js" */
/** @import { SourceFile } from "./story.d.ts" */

/** How many have run, and how many hold code. @param {SourceFile} file */
export function linesOf({ lines }) {
  return [lines.replace(/[^y]/g, "").length, lines.replaceAll(" ", "").length];
}

/** @param {number} done @param {number} all */
export function percent(done, all) {
  return `${(Math.floor((1000 * done) / Math.max(all, 1)) / 10).toFixed(1)}%`;
}

/** @param {SourceFile} file @returns {Row} */
export function fileRow(file) {
  const [run, all] = linesOf(file);
  const face = () => [
    h("code", { class: "words" }, file.path),
    ...gauge(run, all, percent(run, all)),
  ];
  return {
    key: file.path,
    face,
    details: () => fileDetails(file, `${run} of ${all} lines have run.`),
  };
}

/** One element for each stretch of lines that have fared alike. @param {SourceFile} file @param {string} words */
function fileDetails({ path, lines, source }, words) {
  const texts = source?.split("\n");
  const stretches = [...lines.padEnd(texts?.length ?? 0).matchAll(/n(?: *n)*|[y ]+/g)];
  const numbered = (/** @type {number} */ from, /** @type {number} */ length) =>
    (texts ?? [])
      .slice(from, from + length)
      .map((text, index) => `${String(from + index + 1).padStart(5)}  ${text}`)
      .join("\n");
  const parts = stretches.map(({ 0: letters, index }) =>
    h(letters[0] === "n" ? "mark" : "span", {}, numbered(index, letters.length)),
  );
  const missed = parts.filter(({ localName }) => localName === "mark");
  const ranges = stretches
    .filter(([letters]) => letters[0] === "n")
    .map(({ 0: { length }, index }) => (length > 1 ? `${index + 1}–${index + length}` : index + 1));
  let at = -1;
  const next = button("Next lines that have not run", () =>
    missed[++at % missed.length].scrollIntoView({ block: "center" }),
  );
  return h(
    "article",
    { class: "details", "aria-label": "File" },
    h("header", {}, h("h3", {}, code(path))),
    h("p", { class: "actions" }, h("span", {}, words), texts && missed.length > 0 && next),
    texts
      ? h("pre", { class: "source", tabindex: 0 }, parts)
      : ranges.length > 0 && h("p", {}, `Not run: ${ranges.join(", ")}`),
  );
}
