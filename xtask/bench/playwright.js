// Takes steps in turn, again and again, and prints as JSON how long each took.

import { parseArgs } from "node:util";
import { chromium } from "playwright-core";

// Those nearest to what LEET's default rules check.
const AXE_RULES = [
  "button-name",
  "link-name",
  "label",
  "image-alt",
  "duplicate-id-aria",
  "aria-hidden-focus",
  "nested-interactive",
  "select-name",
];

// The largest pages outlast the default of 30 seconds.
const TIMEOUT_MS = 600_000;

/**
 * Runs in the page. Details are asked for violations only, and only their number is sent back,
 * which is the cheapest way to use axe.
 * @param {string[]} rules
 */
async function countViolations(rules) {
  const injected = /** @type {typeof import("axe-core")} */ (Reflect.get(window, "axe"));
  const results = await injected.run({ runOnly: rules, resultTypes: ["violations"] });
  return results.violations.length;
}

const { values: options } = parseArgs({
  options: {
    browser: { type: "string" },
    url: { type: "string" },
    clicks: { type: "string" },
    step: { type: "string", multiple: true },
    axe: { type: "boolean" },
  },
});
if (!options.browser || !options.url || !options.clicks || !options.step) {
  throw new Error(
    "usage: playwright.js --browser PATH --url URL --clicks N --step ROLE:NAME[:TEXT]... [--axe]",
  );
}

const browser = await chromium.launch({
  executablePath: options.browser,
  args: ["--disable-quic"],
});
try {
  const page = await browser.newPage({ viewport: { width: 1280, height: 800 } });
  page.setDefaultTimeout(TIMEOUT_MS);
  // Imported late, so that a bare run does not count its memory.
  if (options.axe) await page.addInitScript((await import("axe-core")).default.source);
  await page.goto(options.url);

  /** @type {number[]} */
  const clickMs = [];
  while (clickMs.length < Number(options.clicks)) {
    const [role, name, text] = options.step[clickMs.length % options.step.length].split(":");
    const started = performance.now();
    const widget = page.getByRole(/** @type {"button"} */ (role), { name });
    // LEET types by keys too.
    await (text ? widget.clear().then(() => widget.pressSequentially(text)) : widget.click());
    if (role === "link") await page.waitForLoadState();
    if (options.axe) await page.evaluate(countViolations, AXE_RULES);
    clickMs.push(performance.now() - started);
  }

  const counted = Number(await page.locator("#count").textContent());
  const elements = await page.evaluate(() => document.querySelectorAll("*").length);
  console.log(JSON.stringify({ clickMs, counted, elements }));
} finally {
  await browser.close();
}
