// How much each axis of a tuned size matters, and a heat map of the two that matter most.
import { element, note, scrolling } from "./dom.js";
import { isDriversChoice } from "./format.js";

// As on the terminal: a percentage, or a factor from two on.
const isFactor = (change) => change >= 0.995;
const effectText = (change) =>
  isFactor(change) ? `${(1 + change).toFixed(1)} times` : `${Math.round(100 * change)}%`;

const tunedValueText = (axis, { value }) => (isDriversChoice(axis.name, value) ? "auto" : value);

function behindCell(change, ...heading) {
  if (change === null) return element("td", {}, "–");
  const style = `--share: ${1 / (1 + change) ** 2}`;
  if (change === 0) return element("td", { style, class: "best" }, heading, "fastest");
  const text = isFactor(change) ? `${(1 + change).toFixed(1)}×` : `+${effectText(change)}`;
  return element("td", { style }, heading, text);
}

function effectTable(axes) {
  const row = (axis) =>
    element(
      "tr",
      {},
      element(
        "th",
        { scope: "row" },
        element("small", {}, axis.name),
        element("strong", {}, effectText(axis.effect)),
      ),
      axis.values.map((entry) =>
        behindCell(entry.change, element("small", {}, tunedValueText(axis, entry))),
      ),
    );
  return element(
    "div",
    { class: "effects" },
    element("h4", {}, "How much each axis matters"),
    scrolling("The axes", element("table", { class: "heat" }, axes.map(row))),
    note("Under each value is how far the fastest configuration with it is behind."),
  );
}

function pairTable([rows, columns], map) {
  const heading = (scope, axis) => (entry) =>
    element("th", { scope }, element("small", {}, axis.name), tunedValueText(axis, entry));
  const title = `${rows.name} against ${columns.name}`;
  const table = element(
    "table",
    { class: "heat" },
    element("tr", {}, element("th"), columns.values.map(heading("col", columns))),
    map.map((changes, index) =>
      element(
        "tr",
        {},
        heading("row", rows)(rows.values[index]),
        changes.map((change) => behindCell(change)),
      ),
    ),
  );
  return element(
    "div",
    { class: "pairs" },
    element("h4", {}, title),
    scrolling(title, table),
    note(
      "Each cell is the fastest configuration with that pair of values.",
      map.flat().includes(null) && " A dash stands for those that are broken or were not run.",
    ),
  );
}

export const axisPanels = ({ axes, map }) =>
  element(
    "div",
    { class: "panels" },
    axes.length > 0 && effectTable(axes),
    map && pairTable(axes, map),
  );
