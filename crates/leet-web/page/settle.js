// Tells whether what a step started in the page is still going on.

import { isTapPending } from "./aim.js";
import { animations, forgetChangedRoots } from "./animations.js";
import { flush, mutationCount } from "./changes.js";
import { onTrusted } from "./channel.js";

/** A hidden page gets no frames. */
const LONGEST_FRAME = 100;
const LONGEST_ANIMATION = 1000;
/** Scrolling or message passing that lasts longer than this is taken to be endless. */
const LONGEST_CHURN = 1000;
const PAINT_ONLY =
  /color|shadow|background|outline|fill|stroke|filter|decoration|radius|^(offset|easing|composite|computedOffset)$/i;

let scrolls = 0;
let churningSince = Infinity;
let endlessChurn = false;
let lastGlance = "0 0";
/** Animations that earlier steps left running. @type {WeakSet<Animation>} */
const earlier = new WeakSet();

export function watchScrolling() {
  onTrusted("scroll", () => (scrolls += 1));
}

/** Resolves once a frame is drawn, after calling `before` at its start. */
export async function nextFrame(before = () => {}) {
  await new Promise((resolve) => {
    const timer = setTimeout(resolve, LONGEST_FRAME);
    requestAnimationFrame(() => resolve(clearTimeout(timer)));
  });
  before();
  await nextTask();
}

function nextTask() {
  return new Promise((resolve) => {
    const { port1, port2 } = new MessageChannel();
    port1.addEventListener("message", () => resolve(port1.close()));
    port1.start();
    port2.postMessage(0);
  });
}

/** Headers that stick or shrink answer a scroll in the next frame, and then take one more. */
export async function awaitScroll() {
  const before = mutationCount();
  await nextFrame();
  // An intersection observer is told in a task after the frame.
  await nextTask();
  if (mutationCount() !== before || animations().some(matters)) await nextFrame();
}

/** Asks the code that watches timers in the page's own world. @param {Question} question */
function ask(question) {
  let answer = "";
  const hear = (/** @type {Event} */ event) =>
    (answer = String(/** @type {CustomEvent} */ (event).detail));
  window.addEventListener(`${SETTINGS.bridge}-answer`, hear);
  window.dispatchEvent(new CustomEvent(SETTINGS.bridge, { detail: JSON.stringify(question) }));
  window.removeEventListener(`${SETTINGS.bridge}-answer`, hear);
  return answer;
}

/**
 * Waits one frame and names what is still busy. If nothing is, sends what changed.
 * @param {Patience} patience
 */
export async function pause(patience) {
  const scrollsBefore = scrolls;
  let posts = "";
  await nextFrame(() => (posts = ask({ ask: "posts" })));
  return conclude(patience, scrolls !== scrollsBefore || ask({ ask: "posts" }) !== posts);
}

/**
 * The same with no wait, for a frame or a tab behind, which the browser may not draw.
 * @param {Patience} patience
 */
export function glance(patience) {
  const before = lastGlance;
  lastGlance = `${scrolls} ${ask({ ask: "posts" })}`;
  return conclude(patience, before !== lastGlance);
}

/** @param {Patience} patience @param {boolean} churning */
function conclude(patience, churning) {
  churningSince = churning ? Math.min(churningSince, performance.now()) : Infinity;
  endlessChurn = churning && (endlessChurn || performance.now() - churningSince > LONGEST_CHURN);
  const moving = animations().filter(matters);
  if (SETTINGS.needs.HASTE) for (const each of moving) if (each.playbackRate) each.finish();
  const busy =
    ask({ ask: "pending", ...patience }) ||
    (moving.length > 0 ? "an animation" : "") ||
    (isTapPending() ? "a tap" : "") ||
    (churning && !endlessChurn ? "scrolling or scheduled work" : "");
  if (!busy) flush();
  return busy;
}

/** Whatever is still pending is no concern of the steps to come. */
export function endStep() {
  ask({ ask: "end" });
  for (const animation of animations()) earlier.add(animation);
  forgetChangedRoots();
}

/** Whether an animation soon ends, and may move, show or hide something. @param {Animation} animation */
function matters(animation) {
  const { effect } = animation;
  if (animation.playState !== "running" || earlier.has(animation)) return false;
  if (!(effect instanceof KeyframeEffect) || !effect.target) return false;
  const { endTime } = effect.getComputedTiming();
  if (typeof endTime !== "number" || endTime > LONGEST_ANIMATION) return false;
  // Ripples and glows are empty elements or pseudo-elements.
  const transition = effect.pseudoElement?.startsWith("::view-transition");
  if (!transition && (effect.pseudoElement || !effect.target.hasChildNodes())) return false;
  return effect
    .getKeyframes()
    .some((frame) => Object.keys(frame).some((key) => !PAINT_ONLY.test(key)));
}
