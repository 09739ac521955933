// Clicks buttons with Playwright, and prints for each file the lines that v8-to-istanbul says have not run.

import { createRequire } from "node:module";
import { basename } from "node:path";
import { chromium } from "playwright-core";

const [converter, executablePath, url, bundle, ...names] = process.argv.slice(2);
const browser = await chromium.launch({ executablePath });
const page = await browser.newPage();
await page.coverage.startJSCoverage();
await page.goto(url);
for (const name of names) await page.getByRole("button", { name }).click();
const scripts = await page.coverage.stopJSCoverage();
await browser.close();

const conversion = createRequire(import.meta.url)(converter)(bundle);
await conversion.load();
conversion.applyCoverage(scripts.find((script) => script.url.endsWith("bundle.js")).functions);
const missed = Object.entries(conversion.toIstanbul()).map(([path, { s, statementMap }]) => [
  basename(path),
  Object.keys(s).flatMap((key) => (s[key] === 0 ? [statementMap[key].start.line] : [])),
]);
console.log(JSON.stringify(Object.fromEntries(missed)));
