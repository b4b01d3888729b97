import { linkTo } from "./address.js";
import { verdict } from "./data.js";
import { breakable, copyable, element, message, note, section, shape } from "./dom.js";
import { changeText, figureText, intervalText } from "./format.js";
import { statusLabel, toneOf } from "./status.js";
import { ListTable } from "./table.js";

// The interval on a scale of `reach` each way, with 0 and the thresholds drawn in.
function intervalPlot({ change, interval, status }, reach) {
  const x = (share) => 45 + 42 * Math.max(-1, Math.min(1, share / reach));
  const rule = (share, kind) => shape("path", { class: kind, d: `M${x(share)} 0v16` });
  return shape(
    "svg",
    { width: 90, height: 16, class: toneOf(status), "aria-hidden": true },
    rule(0, "guide"),
    rule(verdict.threshold, "limit"),
    rule(-verdict.threshold, "limit"),
    shape("path", { class: "mark", d: `M${x(interval[0])} 8H${x(interval[1])}` }),
    shape("circle", { cx: x(change), cy: 8, r: 3, fill: "currentColor" }),
  );
}

function advice(row) {
  const line = (title, command) => command && note(`${title}: `, copyable(command));
  return (
    row.rerun &&
    element(
      "details",
      {},
      element("summary", { class: "note" }, "Rerun or accept"),
      line("To rerun it", row.rerun),
      line("To accept it", row.accept),
    )
  );
}

// A slowdown is judged by its size, and any other status by the verdict's order.
export function worstOfEachStatus() {
  const worst = new Map();
  for (const row of verdict.cases) {
    if (!worst.has(row.status) || row.slowdown > worst.get(row.status).slowdown)
      worst.set(row.status, row);
  }
  return [...worst.values()];
}

const shareText = (row) => (row.share === null ? "" : `${(100 * row.share).toFixed(1)}%`);

function columnsOf(cases) {
  const largest = cases.reduce((most, row) => Math.max(most, Math.abs(row.change)), 0);
  const reach = Math.max(3 * (verdict.threshold || 0.05), Math.min(1.5 * largest, 0.5));
  const figure = (title, key, cell = (row) => figureText(key(row), row.unit)) => ({
    title,
    kind: "figure",
    key,
    cell,
  });
  return [
    { title: "Status", kind: "status", cell: (row) => statusLabel(row.status, row.word) },
    {
      title: "Case",
      kind: "name",
      key: (row) => row.title,
      cell: (row) => [
        element(
          "a",
          { href: linkTo(row.name, row.series?.machine, row.title) },
          breakable(row.title),
        ),
        message(row.reason),
        row.why.length > 0 &&
          element(
            "ul",
            { class: "note" },
            row.why.map((cause) => element("li", {}, cause)),
          ),
        advice(row),
      ],
    },
    cases.some((row) => row.share !== null) && figure("Share", (row) => row.share, shareText),
    figure("Base", (row) => row.base),
    figure("New", (row) => row.next),
    figure(
      "Change",
      (row) => row.change,
      (row) => changeText(row.change),
    ),
    figure(
      "Interval",
      (row) => row.interval?.[0] ?? null,
      (row) => row.interval && [intervalText(row.interval), intervalPlot(row, reach)],
    ),
  ].filter(Boolean);
}

// Returns the table, or nothing when there are no cases.
export function drawCases() {
  if (!verdict?.cases.length) return undefined;
  const table = new ListTable({
    rows: verdict.cases,
    columns: columnsOf(verdict.cases),
    texts: (row) => [row.status, row.title, row.reason, row.why],
    record: ({ title, status, base, next, unit, change, interval, reason }) => ({
      name: title,
      status,
      base,
      new: next,
      unit,
      change,
      low: interval?.[0],
      high: interval?.[1],
      reason,
    }),
    fileName: "verdict.csv",
    pinned: worstOfEachStatus(),
    foldOf: (row) => row.status === "missing" && `missing in ${row.name.split("/")[0]}`,
  });
  section(
    "cases",
    table.node,
    note("Beside an interval, the solid line is no change, and the dotted ones are the threshold."),
  );
  return table;
}
