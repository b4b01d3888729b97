// What the page's tests share. ctest names the programs in CLGATE and CHROMIUM.
import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";

import { launch, open } from "./browser.js";

export const folder = mkdtempSync(join(tmpdir(), "clgate-"));
const browser = await launch(folder);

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

// Firefox makes an empty file first.
async function firefoxDownload() {
  for (let tries = 0; tries < 100; ++tries) {
    const name = readdirSync(folder).find((next) => next.endsWith(".csv"));
    const text = name && readFileSync(join(folder, name), "utf8");
    if (text) {
      rmSync(join(folder, name));
      return text;
    }
    await sleep(100);
  }
  throw new Error("Firefox saved no CSV file");
}

export async function csvOf(page, section) {
  const download = process.env.FIREFOX
    ? firefoxDownload()
    : page.waitForEvent("download").then(async (file) => readFileSync(await file.path(), "utf8"));
  await page.locator(`${section} >> text=Download CSV`).first().press("Enter");
  return download;
}

export const SCREENS = {
  phone: { width: 390, height: 740 },
  sideways: { width: 740, height: 360 },
  desktop: { width: 1200, height: 900 },
};

// How many pixels the page is wider than the screen.
export const overhangOf = (page) =>
  page.locator("html").evaluate((node) => node.scrollWidth - node.clientWidth);

export async function isOnScreen(page, selector) {
  const { x, y, width, height } = await page.locator(selector).first().boundingBox();
  const screen = page.viewportSize();
  return x >= 0 && y >= 0 && x + width <= screen.width && y + height <= screen.height;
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
