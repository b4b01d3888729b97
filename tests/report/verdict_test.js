// A crowded verdict, a recorded one, and a tuning result.
import assert from "node:assert/strict";

import { clgate, csvOf, finish, inPage, isOnScreen, SCREENS, texts, writeJson } from "./pages.js";
import { CAUSE, writeRecordedVerdict, writeTuning } from "./samples.js";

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
assert.equal(
  clgate("report", writeRecordedVerdict(), writeTuning(), "--history=none", "--out=recorded.html"),
  0,
);

const phone = { viewport: SCREENS.phone };
await inPage("the worst of each status is on the first screen", "v", phone, async (page) => {
  assert.match((await texts(page, "h1"))[0], /worst slowdown \+145\.0%/);
  const worst = page.locator("header .worst li");
  assert.deepEqual(await worst.allInnerTexts(), [
    "✕ broken bad/n:0 median_ns\n\nerror: first line",
    "✕ missing gone/n:0 median_ns",
    "▲ slower +145.0% blur/n:1 median_ns",
  ]);
  assert.ok((await worst.last().boundingBox()).y < 700);
  assert.equal(await page.locator("#cases tr", { hasText: "+145.0%" }).count(), 1);
});

await inPage("no failure is folded, and the keyboard follows new rows", "v", {}, async (page) => {
  assert.equal(await page.locator("#cases tbody tr").count(), 24);
  await page.locator("text=Show 5 more").press("Enter");
  await page.keyboard.press("Tab");
  assert.match(await page.evaluate(() => document.activeElement.innerText), /fine\/n:0/);
});

// Firefox has no such permissions, and a setting of its own.
const copying = process.env.FIREFOX ? {} : { permissions: ["clipboard-read", "clipboard-write"] };
await inPage("a log keeps its lines, and a command can be copied", "v", copying, async (page) => {
  assert.equal((await texts(page, ".log"))[0], LOG);
  await page.click("text=Rerun or accept");
  await page.clock.install();
  await page.click("text=Copy");
  await page.waitForSelector("text=Copied");
  assert.equal(await page.evaluate(() => navigator.clipboard.readText()), "clgate 'a b'");
  await page.clock.fastForward(2000);
  assert.equal(await page.locator("text=Copied").count(), 0);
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

await inPage("a recorded program's slower kernels come first", "recorded", phone, async (page) => {
  const names = () => texts(page, "#cases td.name > a");
  const slowed = ["total/work_time", "sharpen on Chip 2", "tone_map"];
  assert.deepEqual((await names()).slice(0, 4), [...slowed, "total/bytes_to_device"]);
  assert.deepEqual(await texts(page, ".worst a"), ["tone_map", "total/work_time"]);
  assert.equal(await page.innerText(".worst .cause"), CAUSE);
  assert.ok(await isOnScreen(page, ".worst"));
  await page.click("#cases th >> text=Status");
  assert.deepEqual((await names()).slice(0, 3), slowed);
  await page.click("#cases th >> text=Status");
  assert.deepEqual((await names()).slice(-3), slowed);
});

const sideways = { viewport: SCREENS.sideways };
await inPage("its causes, plots, bytes and CSV can be read", "recorded", sideways, async (page) => {
  assert.ok((await page.locator("#cases li").first().boundingBox()).width > 600);
  const [, of52, of94] = await page
    .locator("#cases circle")
    .evaluateAll((marks) => marks.map((mark) => mark.cx.baseVal.value));
  assert.ok(of94 - of52 > 30, `${of52} and ${of94}`);
  assert.match(await page.innerText("#cases tr:has-text('bytes_to_device')"), /4 MiB/);
  const csv = await csvOf(page, "#cases");
  assert.match(csv, /"name","status","base","new","unit","change","low","high","reason","share",/);
  assert.match(csv, /,0\.06,"'-O0 is new\nit spills","median_ns","Chip 2"\r\n/);
  for (const word of ["cafe", "CAFÉ", "cafe\u0301"]) {
    await page.fill("#search", word);
    assert.deepEqual(await texts(page, "#cases td.name"), ["café"], word);
  }
});

await inPage("a tuning leads with options, axes and a map", "recorded", {}, async (page) => {
  const options = "--axis width=16 --axis per_item=1 --axis wg=64";
  assert.equal(await page.innerText("#tuning h3 + .winner code"), options);
  const rows = async (selector) =>
    (await texts(page, selector)).map((text) => text.trim().replace(/\s+/g, " "));
  assert.deepEqual(await rows(".effects tr"), [
    "width 4.1 times 1 4.1× 4 2.0× 16 fastest",
    "per_item 2.1 times 1 fastest 2 +40% 8 2.1×",
    "wg 5% auto +5% 64 fastest 256 +4%",
  ]);
  assert.deepEqual(await rows(".pairs tr"), [
    "per_item 1 per_item 2 per_item 8",
    "width 1 4.1× 5.7× 8.6×",
    "width 4 2.0× 2.8× 4.2×",
    "width 16 fastest +40% 2.1×",
  ]);
});

await finish();
