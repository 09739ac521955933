// Opens a page several times, and prints as JSON how long it took until an element was there.

import { chromium } from "playwright-core";

const [executablePath, url, selector] = process.argv.slice(2);
const browser = await chromium.launch({ executablePath });
try {
  const times = [];
  while (times.length < 5) {
    const page = await browser.newPage();
    const started = performance.now();
    await page.goto(url);
    await page.locator(selector).first().waitFor();
    times.push(performance.now() - started);
    await page.close();
  }
  console.log(JSON.stringify(times));
} finally {
  await browser.close();
}
