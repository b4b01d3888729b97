import { addChart, colour, LETTER_WIDTH } from "./charts.js";
import { note } from "./dom.js";
import { countText, figureText } from "./format.js";
import { groupBy } from "./sweep_cases.js";

const LINE_COLOURS = ["better", "worse", "driver", "ink"];
const LINE_POINTS = ["circle", "triangle", "rect", "rectRot", "star"];

export const rateOf = (series, rate) => (1e9 * series[rate.amount]) / series.value;

// The ceilings are cases of the `peak` family. Null where the machine has run none that fits.
function ceilingOf({ machine, isBoundByTransfers }, rate) {
  const kinds = {
    bytes: isBoundByTransfers ? ["pinned transfer", /pinned/] : ["memory bandwidth", /copy|stream/],
    flops: ["float peak", /float/],
  };
  const [name, variants] = kinds[rate?.amount] ?? [];
  if (!name) return null;
  const peaks = machine.series.filter(
    (series) => series.name.startsWith("peak/") && variants.test(series.name) && series.value > 0,
  );
  const figure = Math.max(0, ...peaks.map((series) => rateOf(series, rate)));
  return figure > 0 ? { name, figure } : null;
}

const bestOf = (cases) => cases.reduce((a, b) => (b.merit > a.merit ? b : a));

const ceilingShare = (figure, ceiling) =>
  ceiling ? `, ${Math.round((100 * figure) / ceiling.figure)}% of the ${ceiling.name}` : "";

function lineDataset({ label, own, ceiling }, index, sizeAxis) {
  const tint = colour(LINE_COLOURS[index % LINE_COLOURS.length]);
  return {
    label,
    borderColor: tint,
    backgroundColor: tint,
    borderWidth: 2,
    pointRadius: 4,
    pointStyle: LINE_POINTS[index % LINE_POINTS.length],
    data: groupBy(own, (next) => next.axes[sizeAxis])
      .map(bestOf)
      .map(({ axes, figure, name }) => ({ x: axes[sizeAxis], y: figure, name, ceiling }))
      .sort((a, b) => a.x - b.x),
  };
}

const ceilingDataset = ({ name, figure }, ends, unit) => ({
  label: `${name}, ${figureText(figure, unit)}`,
  borderColor: colour("faint"),
  borderDash: name === "pinned transfer" ? [2, 3] : [6, 4],
  borderWidth: 1.5,
  pointRadius: 0,
  pointStyle: "line",
  data: ends.map((x) => ({ x, y: figure, name })),
});

// From the right, each size whose label has room beside the last one.
function sizeTicks(sizes, shareOf, width) {
  const ticks = [];
  let taken = Infinity;
  for (const value of sizes.toReversed()) {
    const reach = (LETTER_WIDTH * (countText(value).length + 1)) / 2;
    if (shareOf(value) * width + reach > taken) continue;
    taken = shareOf(value) * width - reach;
    ticks.unshift({ value });
  }
  return ticks;
}

function sizeScale(cases, sizeAxis) {
  const sizes = [...new Set(cases.map((next) => next.axes[sizeAxis]))].sort((a, b) => a - b);
  const isLogarithmic = sizes[0] > 0;
  const [min, max] = isLogarithmic
    ? [sizes[0] / 1.5, sizes.at(-1) * 1.5]
    : [sizes[0] - 1, sizes.at(-1) + 1];
  const place = (size) => (isLogarithmic ? Math.log(size) : size);
  const shareOf = (size) => (place(size) - place(min)) / (place(max) - place(min));
  // The other axis takes about this much of the chart's width.
  const margin = 12 * LETTER_WIDTH;
  return {
    type: isLogarithmic ? "logarithmic" : "linear",
    min,
    max,
    title: { display: true, text: sizeAxis },
    afterBuildTicks: (scale) =>
      Object.assign(scale, { ticks: sizeTicks(sizes, shareOf, scale.chart.width - margin) }),
    ticks: { callback: countText, autoSkip: false, maxRotation: 0 },
  };
}

// `cases` are measured ones of one machine. `labels` are the lines of all machines, in their order.
export function addSweepChart(panel, cases, { sizeAxis, rate, unit, labels }) {
  const lines = groupBy(cases, (next) => next.line).map((own) => ({
    label: own[0].line,
    own,
    ceiling: ceilingOf(own[0], rate),
  }));
  const ceilings = groupBy(lines.map((line) => line.ceiling).filter(Boolean), ({ name }) => name);
  const x = sizeScale(cases, sizeAxis);
  addChart(panel, `${cases[0].family} against ${sizeAxis}`, {
    datasets: [
      ...lines.map((line) => lineDataset(line, labels.indexOf(line.label), sizeAxis)),
      ...ceilings.map(([ceiling]) => ceilingDataset(ceiling, [x.min, x.max], unit)),
    ],
    scales: {
      x,
      y: {
        beginAtZero: true,
        grace: "5%",
        ticks: { maxTicksLimit: 7, callback: (value) => figureText(value, unit) },
      },
    },
    tooltip: {
      callbacks: {
        title: ([item]) => item.raw.name,
        label: ({ raw }) => figureText(raw.y, unit) + ceilingShare(raw.y, raw.ceiling),
      },
    },
  });
  for (const { label, own, ceiling } of lines.filter((line) => line.ceiling)) {
    // The largest size is the least likely to fit a cache.
    const largest = Math.max(...own.map((next) => next.axes[sizeAxis]));
    const { figure } = bestOf(own.filter((next) => next.axes[sizeAxis] === largest));
    const where = `${sizeAxis} ${countText(largest)}`;
    panel.append(
      note(
        `${label} reaches ${figureText(figure, unit)} at ${where}${ceilingShare(figure, ceiling)}.`,
      ),
    );
  }
}
