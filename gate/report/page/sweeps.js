import { address, remember } from "./address.js";
import { ceilingOf, rateOf } from "./ceiling.js";
import { discardCharts } from "./charts.js";
import { chooser, element, fill, note, section } from "./dom.js";
import { isGroupAxis, settingText } from "./format.js";
import { heatMap } from "./heat_map.js";
import { groupBy, rivalsIn, sizeAxes, sweptCases, varyingAxes, workAxes } from "./sweep_cases.js";
import { addSweepChart } from "./sweep_chart.js";
import { sweepFigures } from "./sweep_table.js";

const RATES = {
  bandwidth: { amount: "bytes", unit: "B/s" },
  arithmetic: { amount: "flops", unit: "FLOP/s" },
  items: { amount: "items", unit: "/s" },
};

// Gives each case its figure, its ceiling, and the line that it lies on: one to each kind of work.
function plotted(family, sizeAxis, rate) {
  const lineAxes = workAxes(family).filter((axis) => axis !== sizeAxis);
  return family
    .filter((next) => sizeAxis in next.axes)
    .map((next) => {
      const figure = rate ? rateOf(next, rate) : next.value;
      const settings = lineAxes
        .filter((axis) => axis in next.axes)
        .map((axis) => settingText(axis, next.axes[axis]));
      const line = [next.variant || next.family, ...settings].join(", ");
      return {
        ...next,
        figure,
        merit: rate ? figure : 1 / figure,
        line,
        ceiling: ceilingOf(next, rate),
      };
    });
}

export class SweepView {
  #families = new Map(
    groupBy(sweptCases(), (next) => next.family)
      .filter((cases) => cases[0].family !== "peak" && varyingAxes(cases).length > 0)
      .map((cases) => [cases[0].family, cases]),
  );
  #usualFamily;
  #body = element("div");
  #drawn = new AbortController();

  constructor() {
    if (this.#families.size > 0) section("sweeps", this.#body);
  }

  // Shows this family, unless the address names another.
  show(family) {
    if (this.#families.has(family)) this.#usualFamily = family;
    if (this.#families.size > 0) this.#draw();
  }

  // The choice in the address where that is on offer, and else the usual one.
  #choose(controls, key, title, options, usual = options[0]) {
    const chosen = options.includes(address().get(key)) ? address().get(key) : usual;
    const choose = (option) => {
      remember(key, option);
      this.#draw();
      this.#body.querySelector(`[aria-label="${title}"]`).focus();
    };
    if (options.length > 1) controls.append(chooser(title, options, chosen, choose));
    return chosen;
  }

  #draw() {
    const controls = element("div", { class: "controls" });
    const choose = (...given) => this.#choose(controls, ...given);
    const names = [...this.#families.keys()];
    const family = this.#families.get(choose("family", "Family", names, this.#usualFamily));
    const rates = Object.keys(RATES).filter((name) =>
      family.every((next) => next.failure || next[RATES[name].amount] > 0),
    );
    const rate = RATES[choose("show", "Show", [...rates, "time"])];
    const unit = rate?.unit ?? "ns";
    const axes = sizeAxes(family);
    const sizeAxis = choose("along", "Along", axes);
    // The map is the same along any axis. One that leaves the work as it is comes first.
    const ofWork = workAxes(family);
    const mappable = varyingAxes(family)
      .filter((axis) => rivalsIn(family, axis).length > 0)
      .filter((axis) => axis !== axes[0] || !ofWork.includes(axis))
      .sort((a, b) => ofWork.includes(a) - ofWork.includes(b) || isGroupAxis(b) - isGroupAxis(a));
    const heatAxis = choose("map", "Heat map by", mappable);

    const cases = plotted(family, sizeAxis, rate);
    const labels = [...new Set(cases.map((next) => next.line))];
    const byMachine = groupBy(cases, (next) => next.machine);
    // All panels are placed first, since each chart takes its width from its own.
    const panels = byMachine.map(([{ machine }]) =>
      element("div", {}, element("h3", {}, machine.name)),
    );
    discardCharts(this.#body);
    this.#drawn.abort();
    this.#drawn = new AbortController();
    fill(
      this.#body,
      controls,
      element("div", { class: "panels" }, panels),
      note(
        "Each point is the best of the cases that do its work, in their latest run. Each device has its own scale.",
      ),
    );
    byMachine.forEach((own, index) => {
      const measured = own.filter((next) => !next.failure);
      if (measured.length > 0) addSweepChart(panels[index], measured, { sizeAxis, unit, labels });
      panels[index].append(
        heatMap(own, axes[0], heatAxis, unit) ?? "",
        sweepFigures(own, unit, this.#drawn.signal),
      );
    });
  }
}
