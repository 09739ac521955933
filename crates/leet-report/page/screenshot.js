// A screenshot, with a mark on one widget.

import { h } from "./dom.js";

/** @import { Album, Box } from "./story.d.ts" */

/** @param {Album} album @param {number | null | undefined} number @param {Box | null} [box] */
export function screenshot(album, number, box) {
  if (!number) return undefined;
  const figure = h("figure");
  void album(number).then((src) => {
    const absent = `This screenshot is in the run's folder, as screenshots/${number}.jpg.`;
    if (!src) return figure.append(h("figcaption", {}, absent));
    const image = h("img", { src, alt: "Screenshot of the app" });
    const onclick = () => (frame.ariaPressed = String(figure.classList.toggle("whole")));
    const properties = { type: "button", "aria-label": "Screenshot at full size", onclick };
    const frame = h("button", { ...properties, "aria-pressed": "false" }, image);
    figure.append(h("div", {}, frame));
    if (box) image.addEventListener("load", () => mark(figure, frame, image, box));
  });
  return figure;
}

/** @param {HTMLElement} figure @param {HTMLElement} frame @param {HTMLImageElement} image @param {Box} box */
function mark(figure, frame, { naturalWidth, naturalHeight }, [x, y, width, height]) {
  const sides = /** @type {[boolean, string, string][]} */ ([
    [y >= naturalHeight, "↓", `${y - naturalHeight} pixels below`],
    [y + height < 0, "↑", `${-y - height} pixels above`],
    [x >= naturalWidth, "→", `${x - naturalWidth} pixels to the right of`],
    [x + width < 0, "←", `${-x - width} pixels to the left of`],
  ]);
  const [, arrow, way] = sides.find(([isBeyond]) => isBeyond) ?? [];
  const share = (/** @type {number} */ length, /** @type {number} */ whole) =>
    Math.min(Math.max(length / whole, 0), 1) * 100;
  const [left, top] = [share(x, naturalWidth), share(y, naturalHeight)];
  const [right, bottom] = [share(x + width, naturalWidth), share(y + height, naturalHeight)];
  const marker = h("span", { class: arrow ? "arrow" : "mark", "aria-hidden": "true" }, arrow);
  const inside = (/** @type {number} */ middle) => `clamp(16px, ${middle}%, 100% - 16px)`;
  Object.assign(
    marker.style,
    arrow
      ? { left: inside((left + right) / 2), top: inside((top + bottom) / 2) }
      : { inset: `${top}% ${100 - right}% ${100 - bottom}% ${left}%` },
  );
  frame.append(marker);
  if (way) figure.append(h("figcaption", {}, `The widget lies ${way} what was in view.`));
}
