// For scripts/measure/scale: the time until a report has drawn its chart and answered a search.

import { statSync } from "node:fs";
import { launch, open } from "./browser.js";

const file = process.argv[2];
const browser = await launch();
const times = [];
while (times.length < 3) {
  const { page } = await open(browser, file);
  await page.waitForSelector("#timeline canvas");
  await page.fill("#search", "no such case");
  await page.waitForSelector("text=No case matches");
  times.push((await page.evaluate(() => performance.now())) / 1000);
  await page.close();
}
await browser.close();
const title = `the page, of ${(statSync(file).size / 2 ** 20).toFixed(1)} MiB`;
console.log(
  `${title.padEnd(48)} ${times
    .sort((a, b) => a - b)[1]
    .toFixed(2)
    .padStart(6)} s`,
);
