import { tunings } from "./data.js";
import { breakable, copyable, element, message, note, section } from "./dom.js";
import { changeText, counted, figureText, intervalText } from "./format.js";
import { statusLabel } from "./status.js";
import { ListTable } from "./table.js";
import { axisPanels } from "./tuning_axes.js";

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
    pinned: cases.filter(
      (row, index) =>
        best.includes(row.name) || row.status === "broken" || isFirstOfStatus(row, index),
    ),
  });
}

function winnerOf({ cases: [first], best, options }) {
  const ties = best.length > 1 && `, tied with ${counted(best.length - 1, "other")}`;
  return element(
    "div",
    { class: "winner" },
    element("p", {}, options ? copyable(options) : breakable(first.name)),
    element("p", {}, statusLabel("best"), " at ", figureText(first.time_ns, "ns"), ties),
    message(first.reason),
  );
}

function brokenNote({ cases }) {
  const broken = cases.filter((row) => row.status === "broken").length;
  const text = ` The figures leave out ${counted(broken, "broken configuration")}, listed below with the reason.`;
  return broken > 0 ? element("p", {}, statusLabel("broken"), text) : "";
}

export function drawTunings() {
  for (const { setup, headline, sizes } of tunings) {
    for (const size of sizes) {
      const hasWinner = size.best.length > 0;
      const title = hasWinner ? size.name : `${size.name}, with no winner`;
      section(
        "tuning",
        element("h3", {}, breakable(title)),
        hasWinner ? winnerOf(size) : "",
        brokenNote(size),
        axisPanels(size),
        element("h4", {}, `${counted(size.cases.length, "configuration")}, best first`),
        sizeTable(size).node,
      );
    }
    section("tuning", note(`${setup}: ${headline}.`));
  }
}
