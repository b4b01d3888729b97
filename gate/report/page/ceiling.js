// A machine's ceilings, which are its fastest cases of the `peak` family.
import { figureText } from "./format.js";

export const rateOf = (series, rate) => (1e9 * series[rate.amount]) / series.value;

const CEILINGS = {
  memory: {
    name: "memory bandwidth",
    variants: /copy|stream/,
    whyPassed: (series, peak) =>
      series.bytes < peak.bytes / 2
        ? `Its data may fit a cache: the ceiling was measured on ${figureText(peak.bytes, "B")}.`
        : "The ceiling is a measured copy, and a kernel that mostly reads can be faster.",
  },
  transfer: {
    name: "pinned transfer",
    variants: /pinned/,
    whyPassed: () => "The ceiling is for one direction, and uploads can overlap downloads.",
  },
  float: {
    name: "float peak",
    variants: /float/,
    whyPassed: () => "The ceiling is a measured kernel, and other instructions can be faster.",
  },
};

// Null where the machine has run no case that fits.
export function ceilingOf({ machine, isBoundByTransfers }, rate) {
  const ofBytes = isBoundByTransfers ? CEILINGS.transfer : CEILINGS.memory;
  const kind = { bytes: ofBytes, flops: CEILINGS.float }[rate?.amount];
  if (!kind) return null;
  machine.peaks ??= machine.series.filter(
    ({ name, value }) => name.startsWith("peak/") && value > 0,
  );
  const [peak] = machine.peaks
    .filter((series) => kind.variants.test(series.name) && rateOf(series, rate) > 0)
    .sort((a, b) => rateOf(b, rate) - rateOf(a, rate));
  return peak ? { ...kind, peak, figure: rateOf(peak, rate) } : null;
}

// These three take a case of a sweep, which has its `figure` and its `ceiling`.
export const ceilingShare = (next) =>
  next.ceiling && !next.failure ? next.figure / next.ceiling.figure : null;

export function ceilingPercent(next) {
  if (ceilingShare(next) === null) return "";
  return `${Math.round(100 * ceilingShare(next)) || "<1"}%`;
}

// "" for a case that is not above its ceiling.
export const whyAboveCeiling = (next) =>
  Math.round(100 * ceilingShare(next)) > 100 ? next.ceiling.whyPassed(next, next.ceiling.peak) : "";
