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

// The arrow keys show the tooltip of one point after the other.
function followArrowKeys(chart) {
  let place = null;
  const show = (points) => {
    chart.tooltip.setActiveElements(points, { x: 0, y: 0 });
    chart.update();
  };
  chart.canvas.addEventListener("blur", () => chart.canvas && show([]));
  chart.canvas.addEventListener("keydown", ({ key }) => {
    const step = { ArrowLeft: -1, ArrowRight: 1 }[key];
    if (!step) return;
    const points = chart.data.datasets
      .flatMap(({ pointHitRadius, data }, datasetIndex) =>
        pointHitRadius !== 0 && chart.isDatasetVisible(datasetIndex)
          ? data.map(({ x }, index) => ({ x, datasetIndex, index }))
          : [],
      )
      .sort((a, b) => a.x - b.x);
    if (points.length === 0) return;
    place = ((place ?? (step > 0 ? -1 : 0)) + step + points.length) % points.length;
    show([points[place]]);
  });
}

// `parent` must be in the page, since the chart takes its size from it.
export function addChart(parent, description, { datasets, scales, tooltip, plugins = [] }) {
  const { Chart } = window;
  if (!Chart)
    return parent.append(note("This clgate was built without Chart.js, so it draws no charts."));
  Chart.defaults.color = colour("faint");
  Chart.defaults.borderColor = colour("rule");
  const canvas = element("canvas", { role: "img", tabindex: 0, "aria-label": description });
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
  followArrowKeys(chart);
  parent.append(legendOf(chart));
}
