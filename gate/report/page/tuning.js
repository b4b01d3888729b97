import { tunings } from "./data.js";
import { breakable, element, message, note, section } from "./dom.js";
import { changeText, figureText, intervalText } from "./format.js";
import { statusLabel } from "./status.js";
import { ListTable } from "./table.js";

const TUNING_COLUMNS = [
  { title: "Status", kind: "status", cell: (row) => statusLabel(row.status) },
  {
    title: "Configuration",
    kind: "name",
    key: (row) => row.name,
    cell: (row) => [breakable(row.name), message(row.reason)],
  },
  {
    title: "Time",
    kind: "figure",
    key: (row) => row.time_ns,
    cell: (row) => figureText(row.time_ns, "ns"),
  },
  {
    title: "Behind",
    kind: "figure",
    key: (row) => row.change,
    cell: (row) => row.interval && changeText(row.change),
  },
  {
    title: "Interval",
    kind: "figure",
    key: (row) => row.interval?.[0] ?? null,
    cell: (row) => row.interval && intervalText(row.interval),
  },
];

function sizeTable({ cases, best }) {
  const isFirstOfStatus = (row, index) => cases[index - 1]?.status !== row.status;
  return new ListTable({
    rows: cases,
    columns: TUNING_COLUMNS,
    texts: (row) => [row.status, row.name, row.reason],
    record: ({ interval, ...rest }) => ({ ...rest, low: interval?.[0], high: interval?.[1] }),
    fileName: "tuning.csv",
    pinned: cases.filter((row, index) => best.includes(row.name) || isFirstOfStatus(row, index)),
  });
}

export function drawTunings() {
  for (const { setup, headline, sizes } of tunings) {
    section("tuning", note(`${setup}: ${headline}.`));
    for (const size of sizes) {
      const title = size.best.length > 0 ? size.name : `${size.name}, with no winner`;
      section("tuning", element("h3", {}, breakable(title)), sizeTable(size).node);
    }
  }
}
