// For scripts/dev/check-page: each kind of page at three screen sizes, and by keyboard alone.
// The screenshots go into the folder that SCREENSHOTS names.
import assert from "node:assert/strict";
import { join } from "node:path";
import { fileURLToPath } from "node:url";

import {
  chartIn,
  clgate,
  finish,
  inPage,
  isOnScreen,
  overhangOf,
  SCREENS,
  texts,
} from "./pages.js";
import { writeRecordedVerdict, writeTuning } from "./samples.js";

const source = (path) => fileURLToPath(new URL(`../../${path}`, import.meta.url));
const stored = (path) => source(`tests/data/formats/1/${path}`);
const draw = (name, ...words) => assert.equal(clgate("report", ...words, `--out=${name}.html`), 0);
draw("verdict", writeRecordedVerdict(), "--history=none");
draw("tuning", writeTuning(), "--history=none");
draw("history", `--history=${source("examples/history")}`);
draw(
  "stored",
  stored("verdict.json"),
  stored("recorded/tuning.json"),
  `--history=${stored("history")}`,
);

// By page, what its first screen must hold.
const LEADS = { verdict: ".worst", tuning: ".winner code", history: "h1", stored: "h1" };
const hash = "#family=saxpy&along=wg";

const widthsOf = (page, selector) =>
  page.locator(selector).evaluateAll((nodes) => nodes.map((node) => node.offsetWidth));

for (const [screen, viewport] of Object.entries(SCREENS)) {
  for (const [name, lead] of Object.entries(LEADS)) {
    await inPage(`${name} fits the screen: ${screen}`, name, { viewport, hash }, async (page) => {
      const path = join(process.env.SCREENSHOTS, `${name}-${screen}.png`);
      await page.screenshot({ path, fullPage: true });
      assert.ok(await isOnScreen(page, lead));
      assert.equal(await overhangOf(page), 0);
      for (const width of await widthsOf(page, "td.name .note")) assert.ok(width > 250, `${width}`);
      if (name !== "history") return;
      assert.ok((await chartIn(page, "#timeline")).isPainted);
      const { isPainted, ...lines } = await chartIn(page, ".panels > :last-child");
      assert.ok(isPainted);
      assert.deepEqual(
        await texts(page, ".panels > :last-child .legend button"),
        Object.keys(lines),
      );
    });
  }
}

const CONTROLS = "a, button, input, select, summary, .scrolls";

for (const name of Object.keys(LEADS)) {
  await inPage(`Tab reaches every control of ${name}`, name, { hash }, async (page) => {
    const count = await page.locator(CONTROLS).evaluateAll((nodes) => {
      window.unreached = new Set(nodes.filter((node) => node.checkVisibility()));
      // A control counts only if it shows that it has the focus.
      addEventListener("keyup", ({ target }) => {
        if (getComputedStyle(target).outlineStyle !== "none") window.unreached.delete(target);
      });
      return window.unreached.size;
    });
    assert.ok(count > 5);
    for (let step = 0; step < count; ++step) await page.keyboard.press("Tab");
    const missed = await page.evaluate(() => [...window.unreached].map((node) => node.outerHTML));
    assert.deepEqual(missed, []);
  });
}

// Presses Tab until the control with this text or label has the focus.
async function tabTo(page, text) {
  const focused = () =>
    document.activeElement.getAttribute("aria-label") ?? document.activeElement.innerText;
  for (let step = 0; step < 200; ++step) {
    await page.keyboard.press("Tab");
    if ((await page.evaluate(focused)) === text) return;
  }
  assert.fail(`Tab does not reach ${text}`);
}

await inPage("keys search, sort, unfold and copy", "verdict", {}, async (page) => {
  await tabTo(page, "Search");
  await page.keyboard.type("slower");
  await tabTo(page, "Share");
  await page.keyboard.press("Space");
  assert.deepEqual(await texts(page, "td.name > a"), [
    "tone_map",
    "sharpen on Chip 2",
    "total/work_time",
  ]);
  await tabTo(page, "Rerun or accept");
  await page.keyboard.press("Enter");
  await tabTo(page, "Copy");
  await page.keyboard.press("Enter");
  assert.equal(await page.evaluate(() => String(getSelection())), "clgate gate a b");
});

await inPage("keys choose a sweep, and keep the focus", "history", { hash }, async (page) => {
  await page.focus("[aria-label=Family]");
  await tabTo(page, "Show");
  await page.keyboard.press("ArrowDown");
  await page.waitForFunction(() => location.hash.includes("show=arithmetic"));
  assert.match(await page.innerText(".sentences"), /FLOP\/s/);
  await tabTo(page, "Along");
});

await finish();
