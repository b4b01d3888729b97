import { element, note } from "./dom.js";
import { commitText, countText, figureText } from "./format.js";
import { haveOneWork, rivalsIn, varyingAxes } from "./sweep_cases.js";

const runOf = (next) => next.machine.runs[next.run];
// Uncommitted edits may differ from run to run.
const codeOf = (next) => (runOf(next).isDirty ? next.run : commitText(runOf(next)));

// Each is shaded against the row's best, since that is the choice that someone tuning a kernel has.
function heatCells(row, axis, columns, unit) {
  const newest = codeOf(row.reduce((a, b) => (b.run > a.run ? b : a)));
  const rivals = row.filter((next) => next.value > 0 && codeOf(next) === newest);
  const top = Math.max(...rivals.map((next) => next.merit));
  const hasBest = rivals.length > 1 && haveOneWork(rivals);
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
    const isBest = hasBest && !isOlder && next.merit === top;
    const style = isOlder ? undefined : `--share: ${(next.merit / top) ** 3}`;
    return element(
      "td",
      { title, style, class: isBest ? "best" : undefined },
      isBest && "★ ",
      figureText(next.figure, unit),
      mark,
    );
  });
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
  const settingText = (name, value) =>
    `${name} ${name === "wg" && value === 0 ? "auto" : countText(value)}`;
  const label = ([{ variant, axes }]) => [
    `${variant} ${axis === sizeAxis ? "" : countText(axes[sizeAxis])}`,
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
  return element(
    "div",
    {},
    element("div", { class: "scrolls" }, table),
    note(
      "★ is the best of a row whose cases do the same work, and – was not run.",
      table.textContent.includes("†") && " † is from an earlier commit than the rest of its row.",
    ),
  );
}
