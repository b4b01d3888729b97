// The plots beside a verdict's intervals. They share one logarithmic scale.
import { shape } from "./dom.js";
import { toneOf } from "./status.js";

const PLOT_WIDTH = 130;
const PLOT_MARGIN = 5;

// A figure that falls to nothing has no logarithm.
const logOfChange = (change) => Math.log1p(Math.max(change, -0.999));

// Returns a function that draws one of `rows`. The scale holds every change and both thresholds. An
// interval that leaves it ends in an arrowhead.
export function intervalPlotter(rows, threshold) {
  const logs = rows.filter((row) => row.interval).map((row) => logOfChange(row.change));
  const room = Math.log1p(threshold || 0.05);
  const low = logs.reduce((a, b) => Math.min(a, b), -room) - room;
  const high = logs.reduce((a, b) => Math.max(a, b), room) + room;
  const place = (change) => (logOfChange(change) - low) / (high - low);
  const x = (change) =>
    PLOT_MARGIN + (PLOT_WIDTH - 2 * PLOT_MARGIN) * Math.max(0, Math.min(1, place(change)));
  const rule = (change, kind) => shape("path", { class: kind, d: `M${x(change)} 0v16` });
  return ({ change, interval: [from, to], status }) => {
    const strokes = [
      `M${x(from)} 8H${x(to)}`,
      place(from) < 0 ? `M${x(from) + 4} 4l-4 4 4 4` : "",
      place(to) > 1 ? `M${x(to) - 4} 4l4 4-4 4` : "",
    ];
    return shape(
      "svg",
      { width: PLOT_WIDTH, height: 16, class: toneOf(status), "aria-hidden": true },
      shape("path", { class: "bar", d: `M${x(0)} 8H${x(change)}` }),
      rule(0, "guide"),
      rule(threshold, "limit"),
      rule(-threshold, "limit"),
      shape("path", { class: "mark", d: strokes.join("") }),
      shape("circle", { cx: x(change), cy: 8, r: 3, fill: "currentColor" }),
    );
  };
}
