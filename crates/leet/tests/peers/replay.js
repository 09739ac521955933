// Replays a recording of Chrome's Recorder with the library that defines the format.

import { readFileSync } from "node:fs";
import { createRequire } from "node:module";

const [library, driver, executablePath, file] = process.argv.slice(2);
const load = createRequire(import.meta.url);
const { createRunner, parse, PuppeteerRunnerExtension } = load(`${library}/lib/cjs/main.cjs`);
const browser = await load(driver).launch({ executablePath, args: ["--no-sandbox"], pipe: true });
try {
  const extension = new PuppeteerRunnerExtension(browser, await browser.newPage(), {
    timeout: 20000,
  });
  await (await createRunner(parse(JSON.parse(readFileSync(file, "utf8"))), extension)).run();
} finally {
  await browser.close();
}
