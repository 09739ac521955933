// Runs the steps of a test that LEET has exported, without the test runner's own start.
// With --axe, the default rules of axe-core are checked after each.

import { readFileSync } from "node:fs";
import { chromium } from "playwright-core";

const [executablePath, baseURL, file, axe] = process.argv.slice(2);
const steps = readFileSync(file, "utf8").match(/(?<=^ {2}await ).*(?=;$)/gm) ?? [];

/** Runs in the page. */
async function countViolations() {
  const injected = /** @type {typeof import("axe-core")} */ (Reflect.get(window, "axe"));
  return (await injected.run({ resultTypes: ["violations"] })).violations.length;
}

const browser = await chromium.launch({ executablePath, args: ["--disable-quic"] });
try {
  const page = await browser.newPage({ baseURL, viewport: { width: 1280, height: 800 } });
  if (axe) await page.addInitScript((await import("axe-core")).default.source);
  for (const step of steps) {
    const take = new Function("page", "$LIBRARY_PASSWORD", `return ${step}`);
    await take(page, process.env.LIBRARY_PASSWORD);
    // A key may have sent the page on its way, and then the next one is checked.
    const check = () => page.waitForLoadState().then(() => page.evaluate(countViolations));
    if (axe) await check().catch(check);
  }
} finally {
  await browser.close();
}
