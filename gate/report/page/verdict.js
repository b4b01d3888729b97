import { linkTo } from "./address.js";
import { verdict } from "./data.js";
import { breakable, copyable, element, message, note, section } from "./dom.js";
import { changeText, figureText, intervalText } from "./format.js";
import { intervalPlotter } from "./interval_plot.js";
import { statusLabel } from "./status.js";
import { ListTable } from "./table.js";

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

const shareText = (row) => (row.share === null ? "" : `${(100 * row.share).toFixed(1)}%`);

function columnsOf(cases) {
  const intervalPlot = intervalPlotter(cases, verdict.threshold);
  const figure = (title, key, cell = (row) => figureText(key(row), row.unit)) => ({
    title,
    kind: "figure",
    key,
    cell,
  });
  return [
    {
      title: "Status",
      kind: "status",
      key: (row) => row.statusRank,
      cell: (row) => statusLabel(row.status, row.word),
    },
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
      (row) => row.interval && [intervalText(row.interval), intervalPlot(row)],
    ),
  ].filter(Boolean);
}

// Returns the table, or nothing when there are no cases.
export function drawCases() {
  if (!verdict?.cases.length) return undefined;
  const table = new ListTable({
    rows: verdict.cases,
    columns: columnsOf(verdict.cases),
    texts: (row) => [row.status, row.word, row.title, row.reason, row.why],
    record: ({ title, status, base, next, unit, change, interval, reason, ...row }) => ({
      name: title,
      status,
      base,
      new: next,
      unit,
      change,
      low: interval?.[0],
      high: interval?.[1],
      reason,
      share: row.share,
      causes: row.why.join("\n"),
      metric: row.metric,
      device: row.device,
    }),
    fileName: "verdict.csv",
    pinned: verdict.cases.filter((row) => row.isFailing),
  });
  section(
    "cases",
    table.node,
    note(
      "The plots share one logarithmic scale. The solid line is no change, and the dotted ones are the threshold.",
    ),
  );
  return table;
}
