import { addChart, colour, discardCharts } from "./charts.js";
import { machines } from "./data.js";
import { chooser, element, fill, note, section } from "./dom.js";
import { countText, figureText } from "./format.js";
import { bestBy, heatMap, withRivals } from "./heat_map.js";

// The ceilings are cases of the `peak` family.
const RATES = {
  bandwidth: { amount: "bytes", unit: "B/s" },
  arithmetic: { amount: "flops", unit: "FLOP/s" },
  items: { amount: "items", unit: "/s" },
};
const LINE_COLOURS = ["better", "worse", "driver", "ink"];
const LINE_POINTS = ["circle", "triangle", "rect", "rectRot", "star"];

// Numbers are axes to plot along, and words tell the lines apart. Another program's cases have
// arguments without names.
function caseOf(series) {
  const [family, ...parts] = series.name.split("/");
  const axes = Object.create(null);
  const words = [];
  parts.forEach((part, index) => {
    const value = part.slice(part.indexOf(":") + 1);
    const axis = part.includes(":") ? part.slice(0, part.indexOf(":")) : `argument ${index + 1}`;
    if (/^-?\d+(\.\d+)?$/.test(value)) axes[axis] = Number(value);
    else words.push(value);
  });
  return { ...series, family, axes, variant: words.join(" ") };
}

// The results that were given, or else each case's newest figure.
function casesOf(machine) {
  return machine.series
    .filter(
      (series) =>
        series.value > 0 &&
        series.unit === "ns" &&
        !series.isRetired &&
        (!machine.isGiven || machine.runs[series.run].isGiven),
    )
    .map(caseOf);
}

const rateOf = (series, rate) => (1e9 * series[rate.amount]) / series.value;

function ceilingOf(machine, rate, isOnDevice) {
  const kinds = {
    bytes: isOnDevice ? ["memory bandwidth", /copy|stream/] : ["pinned transfer", /pinned/],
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

function addSweepChart(panel, cases, sizeAxis, unit, ceiling, variants) {
  const sizes = [...new Set(cases.map((next) => next.axes[sizeAxis]))].sort((a, b) => a - b);
  const datasets = variants
    .map((variant, index) => {
      const best = bestBy(
        cases.filter((next) => next.variant === variant),
        (next) => next.axes[sizeAxis],
      );
      const tint = colour(LINE_COLOURS[index % LINE_COLOURS.length]);
      return {
        label: variant || cases[0].family,
        borderColor: tint,
        backgroundColor: tint,
        borderWidth: 2,
        pointRadius: 4,
        pointStyle: LINE_POINTS[index % LINE_POINTS.length],
        data: [...best]
          .map(([x, next]) => ({ x, y: next.figure, name: next.name }))
          .sort((a, b) => a.x - b.x),
      };
    })
    .filter((dataset) => dataset.data.length > 0);
  const isLogarithmic = sizes[0] > 0;
  const [min, max] = isLogarithmic
    ? [sizes[0] / 1.5, sizes.at(-1) * 1.5]
    : [sizes[0] - 1, sizes.at(-1) + 1];
  if (ceiling) {
    datasets.push({
      label: `${ceiling.name}, ${figureText(ceiling.figure, unit)}`,
      borderColor: colour("faint"),
      borderDash: [6, 4],
      borderWidth: 1.5,
      pointRadius: 0,
      pointStyle: "line",
      data: [min, max].map((x) => ({ x, y: ceiling.figure, name: ceiling.name })),
    });
  }
  const place = (size) => (isLogarithmic ? Math.log(size) : size);
  const hasRoom = (size, index) =>
    index === sizes.length - 1 ||
    place(sizes[index + 1]) - place(size) > (place(max) - place(min)) / 40;
  const share = (figure) =>
    ceiling ? `, ${Math.round((100 * figure) / ceiling.figure)}% of the ${ceiling.name}` : "";
  addChart(panel, `${cases[0].family} against ${sizeAxis}`, {
    datasets,
    scales: {
      x: {
        type: isLogarithmic ? "logarithmic" : "linear",
        min,
        max,
        title: { display: true, text: sizeAxis },
        afterBuildTicks: (scale) =>
          Object.assign(scale, { ticks: sizes.filter(hasRoom).map((value) => ({ value })) }),
        ticks: { callback: countText },
      },
      y: {
        beginAtZero: true,
        grace: "5%",
        ticks: { maxTicksLimit: 7, callback: (value) => figureText(value, unit) },
      },
    },
    tooltip: {
      callbacks: {
        title: ([item]) => item.raw.name,
        label: ({ raw }) => figureText(raw.y, unit) + share(raw.y),
      },
    },
  });
}

function varyingAxes(cases) {
  const axes = [...new Set(cases.flatMap((next) => Object.keys(next.axes)))];
  return axes.filter(
    (axis) =>
      new Set(cases.map((next) => next.axes[axis]).filter((value) => value !== undefined)).size > 1,
  );
}

export class SweepView {
  #cases = machines.flatMap(casesOf).filter((next) => next.family !== "peak");
  #families = [...new Set(this.#cases.map((next) => next.family))].filter(
    (family) => varyingAxes(this.#casesIn(family)).length > 0,
  );
  #choice = {};
  #body = element("div");

  constructor() {
    if (this.#families.length > 0) section("sweeps", this.#body);
  }

  show(family) {
    if (this.#families.length === 0) return;
    this.#choice.Family = [family, this.#choice.Family, this.#families[0]].find((next) =>
      this.#families.includes(next),
    );
    this.#draw();
  }

  #casesIn(family) {
    return this.#cases.filter((next) => next.family === family);
  }

  // The user's last choice where it is still on offer, and else the first.
  #choose(controls, title, options) {
    const chosen = options.includes(this.#choice[title]) ? this.#choice[title] : options[0];
    const choose = (option) => {
      this.#choice[title] = option;
      this.#draw();
      this.#body.querySelector(`[aria-label="${title}"]`).focus();
    };
    if (options.length > 1) controls.append(chooser(title, options, chosen, choose));
    return chosen;
  }

  #draw() {
    const controls = element("div", { class: "controls" });
    const family = this.#casesIn(this.#choose(controls, "Family", this.#families));
    const rates = Object.keys(RATES).filter((name) =>
      family.every((next) => next[RATES[name].amount] > 0),
    );
    const rate = RATES[this.#choose(controls, "Show", [...rates, "time"])];
    const axes = varyingAxes(family);
    const sizeAxis =
      ["size", "n"].find((axis) => family.some((next) => axis in next.axes)) ?? axes[0];
    const others = axes
      .filter((axis) => axis !== sizeAxis && withRivals(family, sizeAxis, axis).length > 0)
      .sort((a, b) => (b === "wg") - (a === "wg"));
    const heatAxis = this.#choose(controls, "Heat map by", others);
    const cases = family
      .filter((next) => sizeAxis in next.axes)
      .map((next) => {
        const figure = rate ? rateOf(next, rate) : next.value;
        return { ...next, figure, merit: rate ? figure : 1 / figure };
      });
    const panels = element("div", { class: "panels" });
    discardCharts(this.#body);
    fill(
      this.#body,
      controls,
      panels,
      note(
        "Each point and cell is the best over the axes that are not shown. Each device has its own scale. Data that fits a cache can pass the memory's ceiling.",
      ),
    );
    const variants = [...new Set(cases.map((next) => next.variant))];
    const unit = rate?.unit ?? "ns";
    // All panels are placed first, since each chart takes its width from its own.
    const drawn = machines
      .map((machine) => ({ machine, own: cases.filter((next) => next.machine === machine) }))
      .filter(({ own }) => own.length > 0)
      .map((entry) => ({
        ...entry,
        panel: panels.appendChild(element("div", {}, element("h3", {}, entry.machine.name))),
      }));
    for (const { machine, own, panel } of drawn) {
      addSweepChart(
        panel,
        own,
        sizeAxis,
        unit,
        ceilingOf(machine, rate, own[0].timedBy !== "host"),
        variants,
      );
      const mapped = withRivals(own, sizeAxis, heatAxis);
      if (mapped.length > 0) panel.append(heatMap(mapped, sizeAxis, heatAxis, unit));
    }
  }
}
