// The chart of one case's history. The x axis counts its machine's runs.

import { addChart, colour } from "./charts.js";
import { pointsOf } from "./data.js";
import { changeText, commitText, dayText, figureText, timeText } from "./format.js";

function marksOf(series) {
  const tone = (shift) => colour(shift.worsening > 0 ? "worse" : "better");
  return [
    ...series.steps.map((step) => ({
      run: step.firstAfter,
      text: changeText(step.change),
      colour: tone(step),
      dash: [],
      row: 0,
    })),
    ...series.machine.driverChanges.map((run) => ({
      run,
      text: "driver",
      colour: colour("driver"),
      dash: [3, 3],
      row: 1,
    })),
    ...series.creeps.map((creep) => ({
      run: creep.lastBefore + 0.5,
      text: `creep ${changeText(creep.change)} from here`,
      colour: tone(creep),
      dash: [8, 4],
      row: 2,
    })),
  ];
}

// A mark stands between a run and the one before it. A label that would cover another is left out.
function markPlugin(marks) {
  return {
    id: "marks",
    afterDatasetsDraw({ ctx, chartArea, scales }) {
      const taken = [];
      ctx.save();
      ctx.font = "600 12px system-ui, sans-serif";
      ctx.lineWidth = 1.5;
      for (const mark of marks.toSorted((a, b) => a.run - b.run)) {
        const x = scales.x.getPixelForValue(mark.run - 0.5) + (mark.row === 1 ? 3 : 0);
        ctx.strokeStyle = ctx.fillStyle = mark.colour;
        ctx.setLineDash(mark.dash);
        ctx.stroke(new Path2D(`M${x} ${chartArea.top}V${chartArea.bottom}`));
        const { width } = ctx.measureText(mark.text);
        const left = x + width + 8 < chartArea.right ? x + 7 : x - width - 7;
        if (left < taken[mark.row]) continue;
        taken[mark.row] = left + width;
        ctx.fillText(mark.text, left, chartArea.top + 14 + 15 * mark.row);
      }
      ctx.restore();
    },
  };
}

function datasetsOf(series) {
  const points = pointsOf(series);
  const at = (field) => (point) => ({ x: point.run, y: point[field] ?? point.value, point });
  const measured = points.filter((point) => point.value !== undefined);
  const clean = measured.filter((point) => !series.machine.runs[point.run].isDirty);
  const dirty = measured.filter((point) => series.machine.runs[point.run].isDirty);
  const failed = points.filter((point) => point.value === undefined);
  const band = { pointRadius: 0, pointHitRadius: 0, pointHoverRadius: 0, borderWidth: 0, order: 2 };
  const lone = { showLine: false, pointRadius: 6, borderWidth: 2, backgroundColor: "transparent" };
  const hasSpread = clean.some((point) => point.low !== undefined);
  const skipsRuns = ({ p0DataIndex, p1DataIndex }) =>
    clean[p1DataIndex].run - clean[p0DataIndex].run > 1;
  return [
    {
      label: "median",
      data: clean.map(at("value")),
      borderColor: colour("ink"),
      backgroundColor: colour("ink"),
      borderWidth: 1.25,
      pointRadius: clean.length > 300 ? 0 : 2.5,
      segment: { borderDash: (segment) => (skipsRuns(segment) ? [2, 4] : undefined) },
    },
    { label: "", data: hasSpread ? clean.map(at("low")) : [], ...band },
    {
      label: "lowest to highest",
      data: hasSpread ? clean.map(at("high")) : [],
      ...band,
      fill: "-1",
      backgroundColor: `${colour("faint")}38`,
      pointStyle: "rect",
    },
    {
      label: "uncommitted edits",
      data: dirty.map(at("value")),
      ...lone,
      pointStyle: "triangle",
      borderColor: colour("driver"),
    },
    {
      label: "failed",
      data: failed.map((point) => ({ x: point.run, y: 0.04, point })),
      ...lone,
      pointStyle: "crossRot",
      borderColor: colour("worse"),
      yAxisID: "floor",
    },
  ].filter((dataset) => dataset.data.length > 0);
}

function tooltipOf(series) {
  const text = (value) => figureText(value, series.unit);
  const runOf = (item) => series.machine.runs[item.raw.point.run];
  return {
    // The median and both ends of the spread belong to one run.
    filter: (item, index) => index === 0,
    callbacks: {
      title: ([item]) => `${commitText(runOf(item))} ${runOf(item).subject.slice(0, 100)}`,
      label(item) {
        const { value, low, high } = item.raw.point;
        const run = runOf(item);
        const spread = low === undefined ? "" : ` (${text(low)} to ${text(high)})`;
        const figure = value === undefined ? "failed" : text(value) + spread;
        return [
          figure,
          `${timeText(run)} UTC`,
          run.driver,
          run.isDirty && "with uncommitted edits",
        ].filter(Boolean);
      },
    },
  };
}

// Days, if they are in order and tell the runs apart; else commits, if they do; else times.
function axisLabels(runs) {
  const tellsApart = (labelOf) => new Set(runs.map(labelOf)).size > Math.min(runs.length / 2, 7);
  const areInOrder = runs.every((run, index) => index === 0 || runs[index - 1].date <= run.date);
  if (areInOrder && tellsApart(dayText)) return dayText;
  return !areInOrder || tellsApart(commitText) ? commitText : timeText;
}

export function addTimeline(parent, series) {
  const { runs } = series.machine;
  const labelOf = axisLabels(runs);
  const x = {
    type: "linear",
    min: -0.5,
    max: runs.length - 0.5,
    grid: { display: false },
    title: { display: true, text: "runs, oldest first" },
    ticks: {
      precision: 0,
      includeBounds: false,
      maxRotation: 0,
      autoSkipPadding: 24,
      callback: (run) => runs[run] && labelOf(runs[run]),
    },
  };
  const values = pointsOf(series)
    .map(({ value }) => value)
    .filter((value) => value !== undefined);
  const y = {
    display: values.length > 0,
    // At least 2% each way, so that one run, or a steady case, still has a scale.
    suggestedMin: 0.98 * values.at(-1),
    suggestedMax: 1.02 * values.at(-1),
    grace: "12%",
    ticks: {
      maxTicksLimit: 7,
      callback: (value) => (value < 0 ? "" : figureText(value, series.unit, 4)),
    },
  };
  addChart(parent, `The history of ${series.name}`, {
    datasets: datasetsOf(series),
    scales: { x, y, floor: { display: false, axis: "y", min: 0, max: 1 } },
    tooltip: tooltipOf(series),
    plugins: [markPlugin(marksOf(series))],
  });
}
