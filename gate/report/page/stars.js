// Which of several cases that do the same work is the best.
import { pointsOf } from "./data.js";

export const MOST_STAR_RUNS = 5;
// With fewer, the median follows one odd run.
export const LEAST_STAR_RUNS = 3;

// Its latest time, and those before it back to a step, another driver or other work.
function recentTimes(series) {
  const { runs, driverChanges } = series.machine;
  const starts = [...series.steps.map((step) => step.firstAfter), ...driverChanges];
  const since = Math.max(series.workSince, ...starts.filter((run) => run <= series.run));
  const earlier = pointsOf(series).filter(
    ({ run, value }) => run >= since && run < series.run && value > 0 && !runs[run].isDirty,
  );
  return [...earlier.map(({ value }) => value), series.value].slice(-MOST_STAR_RUNS);
}

function medianOf(values) {
  const ordered = values.toSorted((a, b) => a - b);
  return (ordered[(ordered.length - 1) >> 1] + ordered[ordered.length >> 1]) / 2;
}

// By case, "★" for the best by the median of its recent runs, and "☆" for one that is the best in
// the latest run alone.
export function starsOf(rivals) {
  const stars = new Map();
  const award = (times, star) => {
    const least = Math.min(...times);
    rivals.forEach((next, index) => times[index] === least && stars.set(next, star));
  };
  award(
    rivals.map((next) => next.value),
    "☆",
  );
  const recent = rivals.map(recentTimes);
  if (recent.every((times) => times.length >= LEAST_STAR_RUNS)) award(recent.map(medianOf), "★");
  return stars;
}
