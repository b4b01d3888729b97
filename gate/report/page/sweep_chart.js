import { ceilingPercent, whyAboveCeiling } from "./ceiling.js";
import { foldedList } from "./changes.js";
import { addChart, colour, LETTER_WIDTH } from "./charts.js";
import { element } from "./dom.js";
import { figureText, isDriversChoice, isGroupAxis, settingText, valueText } from "./format.js";
import { groupBy, haveOneWork, varyingAxes } from "./sweep_cases.js";

const LINE_COLOURS = ["better", "worse", "driver", "ink"];
const LINE_POINTS = ["circle", "triangle", "rect", "rectRot", "crossRot"];

const bestOf = (cases) => cases.reduce((a, b) => (b.merit > a.merit ? b : a));

const ofCeilingText = (next) =>
  next.ceiling ? `, ${ceilingPercent(next)} of the ${next.ceiling.name}` : "";

// By value of the axis, in ascending order, its place along the chart. The driver's choice is no
// size, so it stands apart, before the smallest.
function placesAlong(axis, cases) {
  const values = [...new Set(cases.map((next) => next.axes[axis]))].sort((a, b) => a - b);
  return new Map(
    values.map((value) => [value, isDriversChoice(axis, value) ? (values[1] ?? 4) / 4 : value]),
  );
}

function lineDataset(own, index, sizeAxis, places) {
  const tint = colour(LINE_COLOURS[index % LINE_COLOURS.length]);
  const points = groupBy(own, (next) => next.axes[sizeAxis])
    .map(bestOf)
    .map((best) => ({ x: places.get(best.axes[sizeAxis]), y: best.figure, best }))
    .sort((a, b) => a.x - b.x);
  const startsAtAuto = ({ p0DataIndex }) =>
    isDriversChoice(sizeAxis, points[p0DataIndex].best.axes[sizeAxis]);
  return {
    label: own[0].line,
    borderColor: tint,
    backgroundColor: tint,
    borderWidth: 2,
    pointRadius: 4,
    pointStyle: LINE_POINTS[index % LINE_POINTS.length],
    segment: { borderDash: (segment) => (startsAtAuto(segment) ? [2, 4] : undefined) },
    data: points,
  };
}

// One that is far above every point starts hidden, since it would flatten the lines.
const ceilingDataset = ({ name, figure }, ends, unit, highest) => ({
  hidden: figure > 5 * highest,
  label: `${name}, ${figureText(figure, unit)}`,
  borderColor: colour("faint"),
  borderDash: name === "pinned transfer" ? [2, 3] : [6, 4],
  borderWidth: 1.5,
  pointRadius: 0,
  pointStyle: "line",
  data: ends.map((x) => ({ x, y: figure, best: { name } })),
});

// From the right, each size whose label has room beside the last one.
function sizeTicks(labels, shareOf, width) {
  const ticks = [];
  let taken = Infinity;
  for (const [value, label] of [...labels].reverse()) {
    const reach = (LETTER_WIDTH * (label.length + 1)) / 2;
    if (shareOf(value) * width + reach > taken) continue;
    taken = shareOf(value) * width - reach;
    ticks.unshift({ value });
  }
  return ticks;
}

function sizeScale(places, sizeAxis) {
  const labels = new Map([...places].map(([value, x]) => [x, valueText(sizeAxis, value)]));
  const sizes = [...labels.keys()];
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
      Object.assign(scale, { ticks: sizeTicks(labels, shareOf, scale.chart.width - margin) }),
    ticks: { callback: (x) => labels.get(x), autoSkip: false, maxRotation: 0 },
  };
}

const areRivals = (own, sizeAxis) => isGroupAxis(sizeAxis) || haveOneWork(own, sizeAxis);

// The case that speaks for a line: its best, where all do the same work. Otherwise the best of the
// largest size, which is the least likely to fit a cache.
function leadingCase(own, sizeAxis) {
  if (areRivals(own, sizeAxis)) return bestOf(own);
  const largest = Math.max(...own.map((next) => next.axes[sizeAxis]));
  return bestOf(own.filter((next) => next.axes[sizeAxis] === largest));
}

// A sentence to each line that has a ceiling or a best case, the fastest first.
function lineSentences(lines, sizeAxis, unit) {
  const leading = lines
    .filter((own) => own[0].ceiling || areRivals(own, sizeAxis))
    .map((own) => ({
      ...leadingCase(own, sizeAxis),
      chosen: new Set([sizeAxis, ...varyingAxes(own)]),
    }))
    .sort((a, b) => b.merit - a.merit);
  const settings = ({ chosen, axes }) =>
    [...chosen]
      .filter((axis) => axis in axes)
      .map((axis) => settingText(axis, axes[axis]))
      .join(" and ");
  const sentence = (next) => [
    `${next.line} ${unit === "ns" ? "is quickest with" : "reaches"} ${figureText(next.figure, unit)}`,
    ` at ${settings(next)}${ofCeilingText(next)}. `,
    whyAboveCeiling(next),
  ];
  return element("div", { class: "sentences" }, foldedList(leading, sentence, "note"));
}

// `cases` are measured ones of one machine. `labels` are the lines of all machines, in their order.
export function addSweepChart(panel, cases, { sizeAxis, unit, labels }) {
  const lines = groupBy(cases, (next) => next.line);
  const ceilings = groupBy(cases.map((next) => next.ceiling).filter(Boolean), ({ name }) => name);
  const places = placesAlong(sizeAxis, cases);
  const x = sizeScale(places, sizeAxis);
  addChart(panel, `${cases[0].family} against ${sizeAxis}`, {
    datasets: [
      ...lines.map((own) => lineDataset(own, labels.indexOf(own[0].line), sizeAxis, places)),
      ...ceilings.map(([ceiling]) =>
        ceilingDataset(ceiling, [x.min, x.max], unit, bestOf(cases).figure),
      ),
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
        title: ([item]) => item.raw.best.name,
        label: ({ raw }) => figureText(raw.y, unit) + ofCeilingText(raw.best),
      },
    },
  });
  panel.append(lineSentences(lines, sizeAxis, unit));
}
