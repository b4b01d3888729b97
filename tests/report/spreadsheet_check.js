// For scripts/dev/check-page: LibreOffice opens each kind of CSV file, with formulas switched on.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";

import { clgate, csvOf, finish, folder, inPage, writeJson } from "./pages.js";
import { CAUSE, FORMULA, writeRecordedVerdict, writeTuning } from "./samples.js";

const timed = (name, rate) => ({ name, real_time: 1000, bytes_per_second: rate });
const run = writeJson("run.json", {
  context: { device: "Chip", commit: "0012345", date: "2026-01-01T00:00:00Z" },
  benchmarks: [
    timed("peak/variant:copy", 4e9),
    ...[1, 2].map((n) => timed(`${FORMULA}/n:${n}`, n * 1e9)),
  ],
});
const inputs = [writeRecordedVerdict(), writeTuning(), run];
assert.equal(clgate("report", ...inputs, "--history=none", "--out=all.html", "--csv=runs.txt"), 0);

// The rows of a flat spreadsheet file. A number is a number, and a formula has no text.
function rowsOf(xml) {
  const sheet = new DOMParser().parseFromString(xml, "text/xml");
  const valueOf = (cell) => {
    if (cell.hasAttribute("table:formula")) return { formula: cell.getAttribute("table:formula") };
    if (cell.getAttribute("office:value-type") === "float")
      return Number(cell.getAttribute("office:value"));
    return [...cell.children].map((line) => line.textContent).join("\n");
  };
  const repeated = (cell) =>
    Array(Number(cell.getAttribute("table:number-columns-repeated") ?? 1)).fill(valueOf(cell));
  return [...sheet.getElementsByTagName("table:table-row")].map((row) =>
    [...row.children].flatMap(repeated),
  );
}

// Commas, double quotes and UTF-8. The last option evaluates formulas.
const IMPORT = "CSV:44,34,76,1,,1033,false,false,false,false,false,0,true";

// Its rows, each by the columns' names.
async function opened(page, csv) {
  const file = join(folder, "sheet.csv");
  writeFileSync(file, csv);
  const profile = `-env:UserInstallation=${pathToFileURL(join(folder, "profile"))}`;
  const words = [profile, "--headless", `--infilter=${IMPORT}`, "--convert-to", "fods", file];
  execFileSync("soffice", words, { cwd: folder, stdio: "ignore", timeout: 120_000 });
  rmSync(file);
  const [names, ...rows] = await page.evaluate(
    rowsOf,
    readFileSync(join(folder, "sheet.fods"), "utf8"),
  );
  return rows.map((row) => Object.fromEntries(names.map((name, index) => [name, row[index]])));
}

await inPage("LibreOffice reads numbers as numbers, and text as text", "all", {}, async (page) => {
  assert.deepEqual(await opened(page, "a\n=1+1\n"), [{ a: { formula: "of:=1+1" } }]);

  const cases = await opened(page, await csvOf(page, "#cases"));
  assert.equal(cases.length, 14);
  assert.deepEqual([cases[1].causes, cases[1].device], ["'-O0 is new\nit spills", "Chip 2"]);
  assert.deepEqual([cases[2].change, cases[2].share, cases[2].causes], [0.94, 0.04, CAUSE]);
  assert.deepEqual([cases[4].name, cases[5].name, cases[5].low], ["café", `'${FORMULA}`, -0.01]);

  const tuned = await opened(page, await csvOf(page, "#tuning"));
  assert.deepEqual([tuned.length, tuned[0].status, tuned[0].time_ns], [27, "best", 100]);

  const latest = await opened(page, await csvOf(page, "#history"));
  assert.deepEqual([latest[1].name, latest[1].latest], [`'${FORMULA}/n:1`, 1000]);

  await page.click("text=The figures of 2 cases");
  const swept = await opened(page, await csvOf(page, "#sweeps"));
  assert.deepEqual(
    swept.map((row) => row.ceiling_share),
    [0.25, 0.5],
  );

  const runs = await opened(page, readFileSync(join(folder, "runs.txt")));
  assert.deepEqual([runs[1].name, runs[1].value], [`'${FORMULA}/n:1`, 1000]);
});

await finish();
