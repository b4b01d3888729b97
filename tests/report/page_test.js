// The report as a whole, in headless Chromium.
import assert from "node:assert/strict";

import { chartIn, clgate, csvOf, finish, inPage, overhangOf, texts, writeJson } from "./pages.js";

const MARKUP = '=1+1<img src="x" onerror="console.log(1)"></script>';
const SLOWED = "copy/size:4096/wg:64";

// SLOWED doubles on day 6, with the driver, and is absent on day 3.
function writeRun(day, device = "Chip") {
  const row = (name, time, bytes) => ({
    name,
    real_time: time,
    bytes_per_second: (1e9 * bytes) / time,
  });
  const rows = [row(MARKUP, 50, 0), row("peak/variant:copy/size:1", 100, 5000)];
  if (device === "Lab" && day === 0) rows.push(row("copy/size:1024/wg:8", 1, 1024));
  for (const size of [1024, 4096]) {
    for (const wg of [32, 64]) {
      const name = `copy/size:${size}/wg:${wg}`;
      const factor = name === SLOWED && day >= 6 ? 2 : 1;
      if (name !== SLOWED || day !== 3)
        rows.push(row(name, (factor * size * 48) / (wg + 32), size));
    }
  }
  const benchmarks = [0.999, 1, 1.001].flatMap((spread, index) =>
    rows.map((next) => ({ ...next, real_time: next.real_time * spread, process_index: index })),
  );
  const context = {
    device,
    driver: day < 6 ? "1" : "2",
    commit: `c${day}`,
    date: `2026-01-1${day}`,
  };
  return writeJson(`${device}${day}.json`, { context, benchmarks });
}

const runs = Array.from({ length: 10 }, (_, day) => writeRun(day));
assert.equal(clgate("history", "add", ...runs, writeRun(0, "Other")), 0);
assert.equal(clgate("compare", runs[0], runs[9], "--json=v.json", "--html=verdict.html"), 1);
assert.equal(clgate("report", "v.json", "--out=full.html"), 0);
assert.equal(clgate("report", "--history=none", "--out=empty.html"), 0);
assert.equal(clgate("report", runs[0], "--history=none", "--out=one.html"), 0);

const lab = [0, 1, 2, 3].map((day) => writeRun(day, "Lab"));
assert.equal(clgate("history", "add", ...lab, "--history=lab"), 0);
assert.equal(clgate("report", "--history=lab", "--out=lab.html"), 0);

const names = (page) => texts(page, "#cases td.name > a");

await inPage("the verdict comes first, then the worst case", "full", {}, async (page) => {
  assert.match((await texts(page, "main > :first-child h1"))[0], /regression: 1 slower, 5 same/);
  assert.equal((await names(page))[0], SLOWED);
  assert.match((await texts(page, "#cases tbody tr"))[0], /\+100\.0%\s+\+9\d\.\d% to \+10\d\.\d%/);
});

await inPage("a search narrows the tables, and a click sorts", "full", {}, async (page) => {
  await page.fill("#search", "WG:32");
  assert.deepEqual(await names(page), ["copy/size:1024/wg:32", "copy/size:4096/wg:32"]);
  await page.dblclick("#cases th >> text=Base");
  assert.deepEqual(await names(page), ["copy/size:4096/wg:32", "copy/size:1024/wg:32"]);
  await page.fill("#search", "nothing like it");
  assert.deepEqual(await texts(page, "td.name"), []);
});

await inPage("a case that is no longer run leaves the sweeps", "lab", {}, async (page) => {
  assert.match((await texts(page, "#history tbody tr")).at(-1), /no longer run.*wg:8/s);
  assert.equal((await chartIn(page, "#sweeps")).copy[0], 2e9);
  assert.match(await csvOf(page, "#history"), /wg:8.*"no longer run"/);
});

await inPage("a history has its gap, spread, step and commits", "full", {}, async (page) => {
  const chart = await chartIn(page, "#timeline");
  assert.ok(chart.isPainted);
  assert.deepEqual(chart.median, [...Array(5).fill(2048), ...Array(4).fill(4096)]);
  assert.equal(chart["lowest to highest"].length, 9);
  assert.match((await texts(page, "#changes"))[0], /c5\.\.c6\s+.*The driver changed from 1 to 2/s);
  const canvas = page.locator("#timeline canvas");
  const position = await canvas.evaluate((node) =>
    window.Chart.getChart(node).getDatasetMeta(0).data.at(-1).getCenterPoint(),
  );
  await canvas.hover({ position });
  await page.waitForFunction(() =>
    window.Chart.getChart(
      document.querySelector("#timeline canvas"),
    ).tooltip.title?.[0]?.startsWith("c9"),
  );
});

await inPage("a click on a case shows its history", "full", {}, async (page) => {
  await page.click("#cases a >> text=copy/size:1024/wg:32");
  await page.waitForSelector("#timeline h3 >> text=copy/size:1024/wg:32");
  assert.deepEqual((await chartIn(page, "#timeline")).median, Array(10).fill(768));
});

const hash = `#${new URLSearchParams({ case: MARKUP })}`;
await inPage("a link leads to one case, whose name stays text", "full", { hash }, async (page) => {
  assert.deepEqual(await texts(page, "#timeline h3"), [MARKUP]);
  assert.equal(await page.locator("img").count(), 0);
  assert.match(await csvOf(page, "#cases"), /\n"'=1\+1<img src=""x""/);
});

await inPage(
  "sweeps have a ceiling, a best cell and a panel to a device",
  "full",
  {},
  async (page) => {
    assert.equal(await page.locator("#sweeps canvas").count(), 2);
    const chart = await chartIn(page, "#sweeps");
    assert.ok(chart.isPainted);
    assert.deepEqual(chart["memory bandwidth, 50 GB/s"], [50e9, 50e9]);
    assert.deepEqual(await texts(page, ".panels > :first-child .best"), [
      "★ 2 GB/s\n4%",
      "★ 1.33 GB/s\n3%",
    ]);
  },
);

const phone = { viewport: { width: 360, height: 740 }, colorScheme: "dark" };
await inPage("it fits a phone, in the dark", "full", phone, async (page) => {
  assert.equal(await overhangOf(page), 0);
  const paper = await page.evaluate(() => getComputedStyle(document.body).backgroundColor);
  assert.ok(paper.match(/\d+/g).every((level) => level < 50));
});

await inPage("no runs", "empty", {}, async (page) => {
  assert.deepEqual(await texts(page, "h1, h2:visible"), ["No runs yet"]);
});

await inPage("one run", "one", {}, async (page) => {
  assert.equal((await chartIn(page, "#timeline")).median.length, 1);
});

await inPage("a verdict alone", "verdict", {}, async (page) => {
  assert.deepEqual(await texts(page, "h2:visible"), ["Cases"]);
});

await inPage("a search finds commits and statuses, and no hidden text", "lab", {}, async (page) => {
  for (const [words, count] of [
    ["no longer", 1],
    ["lab", 0],
  ]) {
    await page.fill("#search", words);
    assert.equal(await page.locator("#history tbody tr").count(), count, words);
  }
});

await inPage("a search narrows the lasting changes", "full", {}, async (page) => {
  for (const words of ["c6", "slower"]) {
    await page.fill("#search", words);
    assert.deepEqual(await texts(page, "#history td.name, #changes a"), [SLOWED, SLOWED], words);
  }
  await page.fill("#search", "wg:32");
  assert.match((await texts(page, "#changes"))[0], /None matches/);
});

const respelt = { hash: "#case=copy/wg:32/size:1024/manual_time" };
await inPage("a link may spell a name in another way", "full", respelt, async (page) => {
  assert.deepEqual(await texts(page, "#timeline h3"), ["copy/size:1024/wg:32"]);
});

await finish();
