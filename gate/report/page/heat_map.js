import { ceilingPercent, whyAboveCeiling } from "./ceiling.js";
import { element, note, scrolling } from "./dom.js";
import { commitText, figureText, settingText, valueText } from "./format.js";
import { LEAST_STAR_RUNS, MOST_STAR_RUNS, starsOf } from "./stars.js";
import { haveOneWork, rivalsIn, varyingAxes } from "./sweep_cases.js";

const runOf = (next) => next.machine.runs[next.run];
// Uncommitted edits may differ from run to run.
const codeOf = (next) => (runOf(next).isDirty ? next.run : commitText(runOf(next)));

// Each is shaded against the row's best, since that is the choice that someone tuning a kernel has.
function heatCells(row, axis, columns, unit) {
  const newest = codeOf(row.reduce((a, b) => (b.run > a.run ? b : a)));
  const rivals = row.filter((next) => next.value > 0 && codeOf(next) === newest);
  const top = Math.max(...rivals.map((next) => next.merit));
  const isOneWork = haveOneWork(rivals, axis);
  const stars = rivals.length > 1 && isOneWork ? starsOf(rivals) : new Map();
  // Rates of different work can be compared, and times cannot.
  const isShaded = isOneWork || unit !== "ns";
  return columns.map((value) => {
    const next = row.find((other) => other.axes[axis] === value);
    if (!next) return element("td", {}, "–");
    const isOlder = codeOf(next) !== newest;
    const mark = isOlder && " †";
    const title = `${next.name}, at ${commitText(runOf(next))}`;
    if (next.failure)
      return element(
        "td",
        { class: "worse", title: `${title}: ${next.failure}` },
        "✕ failed",
        mark,
      );
    const star = stars.get(next);
    const style = isOlder || !isShaded ? undefined : `--share: ${(next.merit / top) ** 3}`;
    return element(
      "td",
      { title, style, class: star === "★" ? "best" : undefined },
      star && `${star} `,
      figureText(next.figure, unit),
      mark,
      next.ceiling && element("small", {}, ceilingPercent(next)),
    );
  });
}

const HEAT_SIGNS = {
  "★": `is the best of its row, by the median of its last ${LEAST_STAR_RUNS} to ${MOST_STAR_RUNS} runs.`,
  "☆": "is the best of its row in the latest run alone.",
  "–": "was not run.",
  "†": "is from an earlier commit than the rest of its row.",
};

// Explains what this table shows.
function heatNote(table, cases) {
  const signs = Object.entries(HEAT_SIGNS).filter(([sign]) => table.textContent.includes(sign));
  const reasons = [...new Set(cases.map(whyAboveCeiling).filter(Boolean))];
  return note(
    [
      !/[★☆]/.test(table.textContent) && "No row has rivals that are known to do the same work.",
      ...signs.map((entry) => entry.join(" ")),
      cases.some((next) => next.ceiling) && "A percentage is a share of the ceiling.",
      reasons.length > 0 && `Some are above 100%. ${reasons.join(" ")}`,
    ]
      .filter(Boolean)
      .join(" "),
  );
}

// A column for each value of `axis`, and a row for each set of cases that differ in nothing else.
export function heatMap(cases, sizeAxis, axis, unit) {
  const rows = rivalsIn(cases, axis);
  if (rows.length === 0) return null;
  const variants = [...new Set(cases.map((next) => next.variant))];
  rows.sort(
    ([a], [b]) =>
      variants.indexOf(a.variant) - variants.indexOf(b.variant) ||
      a.axes[sizeAxis] - b.axes[sizeAxis],
  );
  const columns = [...new Set(rows.flat().map((next) => next.axes[axis]))].sort((a, b) => a - b);
  const others = varyingAxes(cases).filter((other) => other !== sizeAxis && other !== axis);
  const label = ([{ variant, axes }]) => [
    `${variant} ${axis !== sizeAxis && sizeAxis in axes ? valueText(sizeAxis, axes[sizeAxis]) : ""}`,
    others
      .filter((other) => other in axes)
      .map((other) => element("small", {}, settingText(other, axes[other]))),
  ];
  const table = element(
    "table",
    { class: "heat" },
    element(
      "tr",
      {},
      element("th", { scope: "col" }, axis === sizeAxis ? "" : sizeAxis),
      columns.map((value) => element("th", { scope: "col" }, settingText(axis, value))),
    ),
    rows.map((row) =>
      element(
        "tr",
        {},
        element("th", { scope: "row" }, label(row)),
        heatCells(row, axis, columns, unit),
      ),
    ),
  );
  return element("div", {}, scrolling(`Heat map by ${axis}`, table), heatNote(table, rows.flat()));
}
