import { element, note } from "./dom.js";
import { legendOf } from "./legend.js";

// In pixels, of a chart's text.
export const LETTER_WIDTH = 7.5;

export const colour = (name) =>
  getComputedStyle(document.body).getPropertyValue(`--${name}`).trim();

// Chart.js keeps a chart alive until it is told otherwise.
export function discardCharts(parent) {
  for (const canvas of parent.querySelectorAll("canvas")) window.Chart.getChart(canvas).destroy();
}

// A tooltip is painted on the canvas, beside its point, so a long line would be cut off.
function wrapped(callback) {
  return function (...given) {
    const letters = Math.max(Math.floor(this.chart.width / 2 / LETTER_WIDTH) - 3, 12);
    const line = new RegExp(`.{1,${letters}}(?:[ /]|$)|.{1,${letters}}`, "gu");
    return [callback(...given)].flat().flatMap((text) => text.match(line) ?? []);
  };
}

// `parent` must be in the page, since the chart takes its size from it.
export function addChart(parent, description, { datasets, scales, tooltip, plugins = [] }) {
  const { Chart } = window;
  if (!Chart)
    return parent.append(note("This clgate was built without Chart.js, so it draws no charts."));
  Chart.defaults.color = colour("faint");
  Chart.defaults.borderColor = colour("rule");
  const canvas = element("canvas", { role: "img", "aria-label": description });
  parent.append(element("div", { class: "chart" }, canvas));
  const chart = new Chart(canvas, {
    type: "line",
    data: { datasets },
    plugins,
    options: {
      animation: false,
      parsing: false,
      maintainAspectRatio: false,
      interaction: { mode: "nearest", intersect: false },
      scales,
      plugins: {
        legend: { display: false },
        tooltip: {
          displayColors: false,
          ...tooltip,
          callbacks: {
            title: wrapped(tooltip.callbacks.title),
            label: wrapped(tooltip.callbacks.label),
          },
        },
      },
    },
  });
  parent.append(legendOf(chart));
}
