// The page's history and sweeps, where they could mislead.
import assert from "node:assert/strict";

import { chartIn, clgate, csvOf, finish, inPage, overhangOf, texts, writeJson } from "./pages.js";

function writeRun(name, index, benchmarks, more) {
  const date = `2026-01-01T10:${String(index).padStart(2, "0")}:00Z`;
  const context = { device: "Chip", commit: `c${index}`, date, ...more };
  return writeJson(`${name}${index}.json`, { context, benchmarks });
}
const timed = (name, time, bytes = 0, more = {}) => ({
  name,
  real_time: time,
  bytes_per_second: (1e9 * bytes) / time,
  ...more,
});

const launched = (registers) => ({
  fingerprint: "f",
  launched: [{ name: "k", launches: 1, resources: { registers } }],
});
const steps = Array.from({ length: 15 }, (_, run) =>
  writeRun("steps", run, [
    timed("mild", run < 10 ? 100 : 110),
    timed("mended", [100, 150, 144][Math.floor(run / 5)], 0, launched(run < 5 ? 16 : 64)),
    timed("drifting", 100 * 0.98 ** run),
    timed("undone", run >= 5 && run < 10 ? 300 : 100),
  ]),
);
for (const machine of ["a", "b"])
  assert.equal(clgate("history", "add", ...steps, "--machine", machine, "--history=steps"), 0);
assert.equal(clgate("compare", steps[0], steps[14], "--json=v.json"), 1);
assert.equal(clgate("report", "v.json", "--machine=b", "--history=steps", "--out=steps.html"), 0);

const onHost = (transfers) => ({ timed_by: "host", transfers });
const earlier = writeRun(
  "sweep",
  0,
  [timed("k/wg:8/count:1048576/bound:100", 1, 1048576, onHost(false))],
  { clock: "host" },
);
const rows = [
  timed("peak/variant:copy/size:1", 1, 2000),
  timed("peak/variant:upload_pinned/size:1", 1, 100),
  timed("k/wg:64/count:1048576/bound:64", 1000, 1048576, { fingerprint: "64", ...onHost(false) }),
  { name: "k/wg:128/count:1048576/bound:100", error_occurred: true, error_message: "wrong" },
  ...[1, 2].map((n) => timed(`upload/n:${n}`, 1, 25 * n, onHost(true))),
];
for (const count of [1000003, 1048576, 2097152]) {
  for (const wg of [32, 64]) {
    const facts = { fingerprint: `${count}`, ...onHost(false) };
    rows.push(timed(`k/wg:${wg}/count:${count}/bound:100`, (count * wg) / 16000, count, facts));
  }
}
const later = writeRun("sweep", 1, rows, { clock: "host" });
assert.equal(clgate("history", "add", earlier, later, "--history=sweep"), 0);
assert.equal(clgate("report", "--history=sweep", "--out=sweep.html"), 0);

// wg 64 is the best, but for the last run of size 1. The last run of `resized` does other work.
const usual = (run) => [
  timed("peak/variant:copy/size:1", 1000, 25_000),
  timed("peak/variant:upload_pinned/size:1", 1000, 10_000),
  ...[1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14].flatMap((size) =>
    Object.entries({ 0: 20, 64: size === 1 && run === 3 ? 19 : 27, 1024: 17.6 }).map(([wg, rate]) =>
      timed(`k/size:${size}/wg:${wg}`, (100 * size) / rate, 100 * size),
    ),
  ),
  ...[1, 2].flatMap((n) => [32, 64].map((wg) => timed(`bare/${n}/wg:${wg}`, n * wg))),
  ...[1, 2].map((n) => timed(`both_ways/n:${n}`, 100 * n, 1140 * n, { timed_by: "transfers" })),
  ...[32, 64].map((wg) => timed(`resized/wg:${wg}`, wg, 0, { fingerprint: run < 3 ? "a" : "b" })),
];
const groups = [0, 1, 2, 3].map((run) => writeRun("groups", run, usual(run)));
assert.equal(clgate("history", "add", ...groups, "--history=groups"), 0);
assert.equal(clgate("report", "--history=groups", "--out=groups.html"), 0);

const ticksOf = (page, selector) =>
  page
    .locator(`${selector} canvas`)
    .evaluate((node) => window.Chart.getChart(node).scales.x.ticks.map(({ label }) => label));

await inPage("cases are ranked by the change that stands", "steps", {}, async (page) => {
  assert.deepEqual((await texts(page, "#history td.status")).slice(0, 3), [
    "▲ slower +44.0%",
    "▲ slower +10.0%",
    "undone",
  ]);
  for (const [words, names] of [
    ["creep", ["drifting"]],
    ["c4..c5 slower", ["mended"]],
    ["c0..c14 faster", ["drifting"]],
    ["c2..c7 step", ["mended", "undone"]],
    ["c5..c9 step", []],
    ["c4 step", []],
    ["c5 step", ["mended", "undone"]],
    ["registers", ["mended"]],
  ]) {
    await page.fill("#search", words);
    assert.deepEqual(await texts(page, "#history td.name"), [...names, ...names], words);
  }
  assert.match(
    await csvOf(page, "#history"),
    /"c4\.\.c5\nc9\.\.c10","k has 64 registers, and had 16"/,
  );
});

await inPage(
  "the named machine's history opens, with its commits and causes",
  "steps",
  {},
  async (page) => {
    const [timeline] = await texts(page, "#timeline");
    assert.match(timeline, /15 runs on b/);
    assert.match(timeline, /slower \+50\.0% at c4\.\.c5\s+k has 64 registers, and had 16/);
    assert.ok((await ticksOf(page, "#timeline")).every((label) => /^c\d+$/.test(label)));
  },
);

await inPage(
  "a row of the map differs in one axis, and tells its odd cells",
  "sweep",
  {},
  async (page) => {
    assert.equal(await page.inputValue("[aria-label=Along]"), "count");
    const cells = await texts(page, ".heat tr:nth-child(3) td");
    assert.match(cells[0], /^1\.05 PB\/s †\n/);
    assert.deepEqual(cells.slice(1), ["☆ 500 GB/s\n25%", "250 GB/s\n13%", "✕ failed"]);
    assert.equal((await texts(page, ".heat tr:nth-child(2) td"))[3], "–");
  },
);

await inPage(
  "the ceiling follows what a case does, and a reload keeps the choice",
  "sweep",
  {},
  async (page) => {
    assert.match(
      await page.innerText("#sweeps"),
      /k, bound 64 reaches 1.05 TB\/s at count 1Mi, 52% of the memory/,
    );
    await page.selectOption("[aria-label=Family]", "upload");
    await page.reload();
    assert.match(await page.innerText("#sweeps"), /50% of the pinned transfer/);
    assert.ok((await chartIn(page, "#sweeps")).isPainted);
  },
);

const phone = { viewport: { width: 390, height: 740 } };
await inPage("labels and tooltips fit a phone", "sweep", phone, async (page) => {
  assert.deepEqual(await ticksOf(page, "#sweeps"), ["1Mi", "2Mi"]);
  const overhang = await page.locator("#sweeps canvas").evaluate((node) => {
    const chart = window.Chart.getChart(node);
    return chart.getDatasetMeta(0).data.map(({ x, y }, index) => {
      chart.tooltip.setActiveElements([{ datasetIndex: 0, index }], { x, y });
      chart.update();
      return Math.max(-chart.tooltip.x, chart.tooltip.x + chart.tooltip.width - chart.width);
    });
  });
  assert.ok(
    overhang.every((pixels) => pixels <= 0),
    `${overhang}`,
  );
  const label = page.locator(".heat th[scope=row]").first();
  const before = await label.boundingBox();
  await page.locator(".scrolls").evaluate((node) => {
    node.style.width = "200px";
    node.scrollLeft = 80;
  });
  assert.ok(Math.abs((await label.boundingBox()).x - before.x) < 3);
});

await inPage("the arrow keys show a chart's points", "steps", {}, async (page) => {
  const canvas = page.locator("#timeline canvas");
  const title = () =>
    canvas.evaluate((node) => window.Chart.getChart(node).tooltip.title[0].trim());
  await canvas.press("ArrowLeft");
  assert.equal(await title(), "c14");
  await canvas.press("ArrowLeft");
  assert.equal(await title(), "c13");
});

const alongGroups = { ...phone, hash: "#family=k&along=wg" };
await inPage(
  "along wg, each line tells its best, and the stars stay",
  "groups",
  alongGroups,
  async (page) => {
    assert.match(
      (await texts(page, ".sentences li"))[0],
      /reaches 27 GB\/s at wg 64, 108% of the memory bandwidth\. Its data may fit a cache/,
    );
    assert.deepEqual(await ticksOf(page, "#sweeps"), ["auto", "64", "1Ki"]);
    assert.deepEqual(await texts(page, ".heat tr:nth-child(3) td"), [
      "20 GB/s\n80%",
      "★ 27 GB/s\n108%",
      "17.6 GB/s\n70%",
    ]);
    assert.deepEqual(await texts(page, ".heat tr:nth-child(2) td"), [
      "☆ 20 GB/s\n80%",
      "★ 19 GB/s\n76%",
      "17.6 GB/s\n70%",
    ]);
    assert.equal(await page.locator("#sweeps .legend button:visible").count(), 15);
    assert.equal(await overhangOf(page), 0);
    await page.locator("#sweeps .legend button").first().press("Space");
    const isDrawn = (node) => window.Chart.getChart(node).isDatasetVisible(0);
    assert.equal(await page.locator("#sweeps canvas").evaluate(isDrawn), false);
    await page.selectOption("[aria-label=Show]", "time");
    assert.match((await texts(page, ".sentences li"))[0], /is quickest with 5 ns at wg auto/);
  },
);

await inPage("a star needs one work, and a share needs no pointer", "groups", {}, async (page) => {
  const stars = async () => (await texts(page, ".heat td")).filter((text) => /[★☆]/.test(text));
  await page.selectOption("[aria-label=Family]", "bare");
  assert.equal(await page.inputValue("[aria-label=Along]"), "argument 1");
  assert.equal(await page.locator("[aria-label='Heat map by']").count(), 0);
  assert.deepEqual(await stars(), ["★ 32 ns", "★ 64 ns"]);
  await page.selectOption("[aria-label=Family]", "resized");
  assert.deepEqual(await stars(), ["☆ 32 ns"]);

  await page.selectOption("[aria-label=Family]", "both_ways");
  assert.match(
    await page.innerText(".sentences"),
    /114% of the pinned transfer\. The ceiling is for one direction/,
  );
  await page.locator("text=The figures of 2 cases").press("Enter");
  assert.match(
    await page.innerText("#sweeps tbody tr"),
    /n:1\s.*one direction.*11\.4 GB\/s\s+114%/s,
  );
  assert.match(await csvOf(page, "#sweeps"), /"B\/s","pinned transfer",10000000000,1\.14,/);
});

await finish();
