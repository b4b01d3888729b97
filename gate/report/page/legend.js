// A chart's legend. Chart.js would paint it on the canvas, and drop the entries that do not fit.
import { element, shape } from "./dom.js";

// By the name of a point style in Chart.js.
const POINT_PATHS = {
  circle: "M-4 0a4 4 0 1 0 8 0a4 4 0 1 0-8 0",
  triangle: "M0-5L5 4H-5Z",
  rect: "M-4-4h8v8h-8Z",
  rectRot: "M0-5L5 0 0 5-5 0Z",
  crossRot: "M-4-4L4 4M4-4L-4 4",
  line: "M-8 0H8",
};

const swatch = ({ pointStyle = "circle", borderColor, backgroundColor, borderDash }) =>
  shape(
    "svg",
    { width: 16, height: 12, viewBox: "-8 -6 16 12", "aria-hidden": true },
    shape("path", {
      d: POINT_PATHS[pointStyle],
      fill: backgroundColor,
      stroke: borderColor,
      "stroke-width": 1.5,
      "stroke-dasharray": borderDash?.join(" "),
    }),
  );

// Each entry is a button that hides or shows its line.
export function legendOf(chart) {
  const entry = (dataset, index) => {
    function toggle({ currentTarget }) {
      chart.setDatasetVisibility(index, !chart.isDatasetVisible(index));
      currentTarget.setAttribute("aria-pressed", chart.isDatasetVisible(index));
      chart.update();
    }
    return (
      dataset.label &&
      element(
        "button",
        { click: toggle, "aria-pressed": !dataset.hidden },
        swatch(dataset),
        dataset.label,
      )
    );
  };
  return element(
    "div",
    { class: "legend", role: "group", "aria-label": "Legend" },
    chart.data.datasets.map(entry),
  );
}
