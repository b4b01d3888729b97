// What the page's tests share. ctest names the programs in CLGATE and CHROMIUM.
import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { test } from "node:test";

import { launch, open } from "./browser.js";

const folder = mkdtempSync(join(tmpdir(), "clgate-"));
const browser = await launch();

export const clgate = (...words) => spawnSync(process.env.CLGATE, words, { cwd: folder }).status;

export function writeJson(name, content) {
  writeFileSync(join(folder, name), JSON.stringify(content));
  return name;
}

export async function inPage(title, name, options, check) {
  await test(title, async () => {
    const { page, faults } = await open(browser, join(folder, `${name}.html`), options);
    page.setDefaultTimeout(10_000);
    await check(page);
    assert.deepEqual(faults, []);
    await page.close();
  });
}

export async function finish() {
  await browser.close();
  rmSync(folder, { recursive: true });
}

export const texts = (page, selector) => page.locator(selector).allInnerTexts();

export async function csvOf(page, section) {
  const [download] = await Promise.all([
    page.waitForEvent("download"),
    page.click(`${section} >> text=Download CSV`),
  ]);
  return readFileSync(await download.path(), "utf8");
}

// The labels and points of a canvas's chart, and whether anything is painted on it.
export const chartIn = (page, selector) =>
  page
    .locator(`${selector} canvas`)
    .first()
    .evaluate((canvas) => ({
      isPainted: canvas
        .getContext("2d")
        .getImageData(0, 0, canvas.width, canvas.height)
        .data.some(Boolean),
      ...Object.fromEntries(
        window.Chart.getChart(canvas).data.datasets.map(({ label, data }) => [
          label,
          data.map(({ y }) => y),
        ]),
      ),
    }));
