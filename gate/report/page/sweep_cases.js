// The cases that a sweep draws, and what their axes mean.
import { machines } from "./data.js";
import { isGroupAxis } from "./format.js";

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

// The results that were given, or else each case's newest. A case with no value has failed.
export const sweptCases = () =>
  machines.flatMap((machine) =>
    machine.series
      .filter(
        (series) =>
          (series.value > 0 || series.failure) &&
          series.unit === "ns" &&
          !series.isRetired &&
          (!machine.isGiven || machine.runs[series.run].isGiven),
      )
      .map(caseOf),
  );

export function groupBy(items, keyOf) {
  const groups = new Map();
  for (const item of items) {
    const key = keyOf(item);
    if (groups.has(key)) groups.get(key).push(item);
    else groups.set(key, [item]);
  }
  return [...groups.values()];
}

export const varyingAxes = (cases) =>
  [...new Set(cases.flatMap((next) => Object.keys(next.axes)))].filter(
    (axis) =>
      new Set(cases.filter((next) => axis in next.axes).map((next) => next.axes[axis])).size > 1,
  );

// The groups of cases that differ in `axis` alone. A group of one compares nothing, and is left out.
export function rivalsIn(cases, axis) {
  const others = (next) => Object.entries(next.axes).filter(([name]) => name !== axis);
  return groupBy(
    cases.filter((next) => axis in next.axes),
    (next) => JSON.stringify([next.machine.name, next.variant, others(next).sort()]),
  ).filter((group) => group.length > 1);
}

const amountOf = (next) => next.bytes || next.flops || next.items;

const isNamedAsSize = (axis) => axis === "size" || axis === "n";

// Of cases that differ in `axis`, by what they declare. Where they declare no amount, the axis's
// name must tell. Amounts are derived from rates, so they are not exact.
export function haveOneWork(cases, axis) {
  const [first, ...others] = cases.filter((next) => next.value > 0);
  return others.every((next) => {
    const isDeclared = amountOf(next) > 0 || amountOf(first) > 0;
    if (!isDeclared && isNamedAsSize(axis)) return false;
    if (next.work && first.work) return next.work === first.work;
    if (!isDeclared) return isGroupAxis(axis);
    return Math.abs(amountOf(next) - amountOf(first)) <= 0.02 * amountOf(first);
  });
}

// Those that change the work, where the others only change how it is done.
export const workAxes = (cases) =>
  varyingAxes(cases).filter((axis) => {
    const groups = rivalsIn(cases, axis);
    if (groups.length === 0) return isNamedAsSize(axis);
    return !groups.every((group) => haveOneWork(group, axis));
  });

// The likeliest to be the size comes first: the one that the declared work follows most closely.
export function sizeAxes(cases) {
  const measured = cases.filter((next) => amountOf(next) > 0);
  const ofWork = workAxes(cases);
  // How much of the amounts' spread is left among the cases that share a value of the axis.
  const spreadBeside = (axis) =>
    groupBy(measured, (next) => next.axes[axis]).reduce((sum, group) => {
      const logs = group.map((next) => Math.log(amountOf(next)));
      const mean = logs.reduce((a, b) => a + b) / logs.length;
      return logs.reduce((all, log) => all + (log - mean) ** 2, sum);
    }, 0);
  return varyingAxes(cases)
    .map((axis) => ({ axis, spread: Math.round(10 * spreadBeside(axis)) }))
    .sort(
      (a, b) =>
        a.spread - b.spread ||
        ofWork.includes(b.axis) - ofWork.includes(a.axis) ||
        isNamedAsSize(b.axis) - isNamedAsSize(a.axis) ||
        isGroupAxis(a.axis) - isGroupAxis(b.axis),
    )
    .map(({ axis }) => axis);
}
