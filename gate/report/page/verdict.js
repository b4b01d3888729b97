import { allSeries, linkTo, machines, verdict } from "./data.js";
import { breakable, element, fill, note, section, shape } from "./dom.js";
import { changeText, counted, figureText } from "./format.js";
import { ListTable } from "./table.js";

const SIGNS = {
  pass: "✓",
  regression: "▲",
  undecided: "?",
  broken: "✕",
  missing: "✕",
  changed: "≠",
  slower: "▲",
  faster: "▼",
  same: "=",
};
const WORSE = ["broken", "missing", "changed", "slower"];

function toneOf(status) {
  if (WORSE.includes(status)) return "worse";
  return status === "faster" ? "better" : "";
}

export const statusLabel = (status, words = status) =>
  element("span", { class: toneOf(status) }, `${SIGNS[status] ?? "·"} ${words}`);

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
  const line = (title, command) => command && note(`${title}: `, element("code", {}, command));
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

function describeHistory() {
  const total = (count) => machines.reduce((sum, machine) => sum + count(machine), 0);
  const runs = counted(
    total((machine) => machine.runs.length),
    "run",
  );
  const steps = counted(
    total((machine) => machine.groups.length),
    "step",
  );
  const creeps = counted(
    total((machine) => machine.creeps.length),
    "case",
  );
  const failing = allSeries.filter((series) => series.failure && !series.isRetired).length;
  const failures = failing > 0 ? `${counted(failing, "case")} failing, ` : "";
  return `${runs} on ${counted(machines.length, "machine")}: ${failures}${steps}, and creep in ${creeps}`;
}

export function drawHeader() {
  const header = document.getElementById("verdict");
  if (verdict) {
    document.title = `clgate: ${verdict.name}`;
    header.className = verdict.name;
    fill(
      header,
      element("h1", {}, `${SIGNS[verdict.name]} ${verdict.headline}`),
      verdict.setup && element("p", {}, verdict.setup),
      element(
        "ul",
        { class: "note" },
        verdict.remarks.map((remark) => element("li", {}, remark)),
      ),
    );
  } else if (machines.length > 0) {
    fill(header, element("h1", {}, describeHistory()), note("This report holds no verdict."));
  } else {
    fill(
      header,
      element("h1", {}, "No runs yet"),
      note("Add one with ", element("code", {}, "clgate history add RESULT.json"), "."),
    );
  }
}

const shareColumn = {
  title: "Share",
  kind: "figure",
  key: (row) => row.share,
  cell: (row) => (row.share === null ? "" : `${(100 * row.share).toFixed(1)}%`),
};

// Returns the table, or nothing when there are no cases.
export function drawCases() {
  if (!verdict?.cases.length) return undefined;
  const largest = verdict.cases.reduce((most, row) => Math.max(most, Math.abs(row.change)), 0);
  const reach = Math.max(3 * (verdict.threshold || 0.05), Math.min(1.5 * largest, 0.5));
  const figure = (title, key) => ({
    title,
    kind: "figure",
    key,
    cell: (row) => figureText(key(row), row.unit),
  });
  const columns = [
    { title: "Status", kind: "status", cell: (row) => statusLabel(row.status) },
    {
      title: "Case",
      kind: "name",
      key: (row) => row.title,
      cell: (row) => [
        element("a", { href: linkTo(row.name, row.series?.machine) }, breakable(row.title)),
        row.reason && note(row.reason),
        ...row.why.map((cause) => note(cause)),
        advice(row),
      ],
    },
    ...(verdict.cases.some((row) => row.share !== null) ? [shareColumn] : []),
    figure("Base", (row) => row.base),
    figure("New", (row) => row.next),
    {
      title: "Change",
      kind: "figure",
      key: (row) => row.change,
      cell: (row) => changeText(row.change),
    },
    {
      title: "Interval",
      kind: "figure",
      key: (row) => row.interval?.[0] ?? null,
      cell: (row) =>
        row.interval && [row.interval.map(changeText).join(" to "), intervalPlot(row, reach)],
    },
  ];
  const record = ({ title, status, base, next, unit, change, interval, reason }) => ({
    name: title,
    status,
    base,
    new: next,
    unit,
    change,
    low: interval?.[0],
    high: interval?.[1],
    reason,
  });
  const table = new ListTable({ rows: verdict.cases, columns, record, fileName: "verdict.csv" });
  section(
    "cases",
    table.node,
    note("Beside an interval, the solid line is no change, and the dotted ones are the threshold."),
  );
  return table;
}
