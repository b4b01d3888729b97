// A crowded verdict, and a tuning result.
import assert from "node:assert/strict";

import { clgate, finish, inPage, texts, writeJson } from "./pages.js";

const LOG = "error: first line\n  second line";
const row = (name, status, more) => ({ name, status, metric: "median_ns", ...more });
const slower = (metric, change) =>
  row("blur/n:1", "slower", {
    metric,
    base: 100,
    new: 100 + 100 * change,
    change,
    rerun: "clgate 'a b'",
  });
const many = (count, make) => Array.from({ length: count }, (_, index) => make(index));
writeJson("v.json", {
  schema: 1,
  verdict: "broken",
  geomean_change: 0,
  metrics: ["median_ns", "wall_ns"],
  cases: [
    ...many(12, (n) => row(`bad/n:${n}`, "broken", { reason: LOG })),
    ...many(10, (n) => row(`gone/n:${n}`, "missing")),
    slower("median_ns", 1.45),
    slower("wall_ns", 0.2),
    ...many(5, (n) => row(`fine/n:${n}`, "same", { base: 1, new: 1, change: 0 })),
  ],
});
const tuned = (wg, status, change) => ({
  name: `k/wg:${wg}`,
  status,
  time_ns: 100 + 100 * change,
  change,
  interval: change === 0 ? null : [change, change],
  rounds: 5,
  reason: "",
});
writeJson("t.json", {
  schema: 1,
  setup: "Chip",
  threshold: 0.05,
  rounds: 5,
  seconds: 1,
  sizes: [{ name: "k", best: ["k/wg:8"], cases: [tuned(8, "best", 0), tuned(4, "slower", 0.5)] }],
});
assert.equal(clgate("report", "v.json", "t.json", "--history=none", "--out=v.html"), 0);

const phone = { viewport: { width: 390, height: 740 } };
await inPage("the worst of each status is on the first screen", "v", phone, async (page) => {
  assert.match((await texts(page, "h1"))[0], /worst slowdown \+145\.0%/);
  const worst = page.locator("header .worst li");
  assert.deepEqual(await worst.allInnerTexts(), [
    "✕ broken bad/n:0 median_ns",
    "✕ missing gone/n:0 median_ns",
    "▲ slower +145.0% blur/n:1 median_ns",
  ]);
  assert.ok((await worst.last().boundingBox()).y < 700);
  assert.equal(await page.locator("#cases tr", { hasText: "+145.0%" }).count(), 1);
});

await inPage("missing cases fold, and the keyboard follows new rows", "v", {}, async (page) => {
  const gone = page.locator("#cases a", { hasText: "gone/" });
  assert.equal(await gone.count(), 1);
  await page.locator("text=/Show \\d+ more/").press("Enter");
  await page.keyboard.press("Tab");
  assert.match(await page.evaluate(() => document.activeElement.innerText), /bad\/n:10/);
  await page.click("text=9 more missing in gone");
  assert.equal(await gone.count(), 10);
});

const copying = { permissions: ["clipboard-read", "clipboard-write"] };
await inPage("a log keeps its lines, and a command can be copied", "v", copying, async (page) => {
  assert.equal((await texts(page, ".log"))[0], LOG);
  await page.click("text=Rerun or accept");
  await page.click("text=Copy");
  await page.waitForSelector("text=Copied");
  assert.equal(await page.evaluate(() => navigator.clipboard.readText()), "clgate 'a b'");
});

await inPage("a click marks the row of its own metric", "v", {}, async (page) => {
  await page.fill("#search", "blur");
  await page.click("#cases a >> text=wall_ns");
  assert.match(await page.innerText("#cases .chosen"), /wall_ns/);
});

await inPage("a tuning result has its winner and the others", "v", {}, async (page) => {
  const [best, behind] = await texts(page, "#tuning tbody tr");
  assert.match(best, /★ best\s+k\/wg:8\s+100 ns/);
  assert.match(behind, /slower\s+k\/wg:4\s+150 ns\s+\+50\.0%/);
});

await finish();
