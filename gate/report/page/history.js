import {
  changeList,
  describeShift,
  directionOf,
  foldedList,
  rangeText,
  seriesLink,
  shiftsOf,
  shiftText,
  shiftTexts,
} from "./changes.js";
import { discardCharts } from "./charts.js";
import { allSeries, machines, pointsOf } from "./data.js";
import { element, fill, message, note, section, shape } from "./dom.js";
import { counted, figureText } from "./format.js";
import { statusLabel } from "./status.js";
import { ListTable } from "./table.js";
import { addTimeline } from "./timeline.js";

const SPARKLINE_RUNS = 60;

function sparkline(series) {
  const values = pointsOf(series, SPARKLINE_RUNS)
    .filter(({ run, value }) => value > 0 && !series.machine.runs[run].isDirty)
    .map(({ value }) => Math.log(value));
  if (values.length < 2) return "";
  const [low, high] = [Math.min(...values), Math.max(...values)];
  // At least 20% from bottom to top, so that a quiet series looks quiet.
  const y = (value) => 10 - (18 * (value - (low + high) / 2)) / Math.max(high - low, 0.2);
  const points = values
    .map((value, i) => `${(100 * i) / (values.length - 1)},${y(value).toFixed(1)}`)
    .join(" ");
  return shape(
    "svg",
    { width: 100, height: 20, "aria-hidden": true },
    shape("polyline", { class: "mark", points }),
  );
}

// How a case stands today: its `status`, that in `words`, and a `badness` to rank it by.
function stateOf(series) {
  if (series.isRetired) return { status: "no longer run", badness: -Number.MAX_VALUE };
  if (series.failure) return { status: "failed", sign: "broken", badness: Number.MAX_VALUE };
  const { standing } = series;
  if (!standing) return { status: shiftsOf(series).length > 0 ? "undone" : "none", badness: 0 };
  const status = directionOf(standing);
  return {
    status,
    sign: status,
    words: shiftText(standing),
    badness: standing.worsening,
    change: standing.change,
  };
}

function seriesTable() {
  for (const series of allSeries) series.state = stateOf(series);
  const label = ({ state: { status, sign, words = status } }) =>
    sign ? statusLabel(sign, words) : words;
  const columns = [
    { title: "Standing change", kind: "status", cell: label },
    {
      title: "Case",
      kind: "name",
      key: (series) => series.name,
      cell: (series) => [seriesLink(series), message(series.failure)],
    },
    machines.length > 1 && {
      title: "Machine",
      key: (series) => series.machine.name,
      cell: (series) => series.machine.name,
    },
    {
      title: "Latest",
      kind: "figure",
      key: (series) => series.value,
      cell: (series) => [figureText(series.value, series.unit), sparkline(series)],
    },
  ].filter(Boolean);
  const record = (series) => ({
    name: series.name,
    machine: series.machine.name,
    latest: series.value,
    unit: series.unit,
    last_change: shiftsOf(series).at(-1)?.change,
    failure: series.failure,
    status: series.state.status,
    standing_change: series.state.change,
    commits: shiftsOf(series)
      .map((shift) => rangeText(series.machine, shift))
      .join("\n"),
    causes: shiftsOf(series)
      .flatMap((shift) => shift.why ?? [])
      .join("\n"),
  });
  const texts = (series) => [
    series.state.words ?? series.state.status,
    series.name,
    series.failure,
    machines.length > 1 && series.machine.name,
    shiftsOf(series).map((shift) => shiftTexts(series.machine, shift)),
  ];
  const rows = allSeries.toSorted(
    (a, b) => b.machine.rank - a.machine.rank || b.state.badness - a.state.badness,
  );
  const pinned = rows.filter((series) => series.state.status === "failed");
  return new ListTable({ rows, columns, texts, record, fileName: "history.csv", pinned });
}

export class HistoryView {
  #table = seriesTable();
  #plot = element("div", { id: "timeline" });

  constructor() {
    section(
      "history",
      this.#plot,
      this.#table.node,
      element(
        "div",
        { id: "changes" },
        element("h3", {}, "Lasting changes, newest first"),
        changeList(),
      ),
    );
  }

  // Where no case has got worse, one that has got better.
  get worst() {
    const { rows } = this.#table;
    const isFaster = (series) =>
      series.state.status === "faster" && series.machine === rows[0].machine;
    return (rows[0]?.state.badness === 0 && rows.findLast(isFaster)) || rows[0];
  }

  showNone(name) {
    discardCharts(this.#plot);
    fill(this.#plot, note(`${name} has no history here.`));
    this.#table.choose(null);
  }

  show(series) {
    const facts = [
      `${counted(pointsOf(series).length, "run")} on ${series.machine.name}`,
      series.formerNames.length > 0 && `formerly ${series.formerNames.join(", ")}`,
      `${series.higherIsBetter ? "higher" : "lower"} is better`,
    ];
    discardCharts(this.#plot);
    fill(this.#plot, element("h3", {}, seriesLink(series)), note(facts.filter(Boolean).join("; ")));
    addTimeline(this.#plot, series);
    const describe = (shift) => describeShift(series.machine, shift);
    this.#plot.append(element("div", {}, foldedList(shiftsOf(series).reverse(), describe)));
    this.#table.choose(series);
  }
}
