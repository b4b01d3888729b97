// What clgate put into the page, with its indices turned into references.

const data = JSON.parse(document.getElementById("data").textContent);
export const { verdict, machines, tunings } = data;

// More than one, since a commit may have been measured only in part.
const RECENT_COMMITS = 3;

function firstRecentRun({ runs }) {
  const labels = runs.map((run) => run.commit || run.date);
  const recent = [...new Set(labels.toReversed())].slice(0, RECENT_COMMITS);
  return labels.findLastIndex((label) => !recent.includes(label)) + 1;
}

for (const machine of machines) {
  const recent = firstRecentRun(machine);
  for (const series of machine.series) {
    const isRetired = series.run < recent && !machine.runs[series.run].isGiven;
    Object.assign(series, { machine, isRetired, steps: [], creeps: [] });
  }
  for (const group of machine.groups) {
    for (const step of group.steps)
      machine.series[step.series].steps.push(Object.assign(step, { group }));
  }
  for (const creep of machine.creeps) machine.series[creep.series].creeps.push(creep);
}
// Failures come first, the worst status first. Otherwise the verdict's order holds.
const failureRank = (row) => (row.isFailing ? row.statusRank : Number.MAX_SAFE_INTEGER);
verdict?.cases.sort((a, b) => failureRank(a) - failureRank(b));
for (const row of verdict?.cases ?? []) {
  row.series = row.history && machines[row.history[0]].series[row.history[1]];
}

// The one that was named comes first, then those whose results were given, then the newest.
for (const machine of machines) {
  machine.isGiven = machine.runs.some((run) => run.isGiven);
  machine.rank = 2 * (machine.name === data.machine) + machine.isGiven;
}
const lastRun = (machine) => Date.parse(machine.runs.at(-1).date);
machines.sort((a, b) => b.rank - a.rank || lastRun(b) - lastRun(a));

export const allSeries = machines.flatMap((machine) => machine.series);

// Oldest first. A point with no value is a run in which the case failed.
export function pointsOf(series, newest = Infinity) {
  return series.points
    .split(";")
    .slice(-newest - 1, -1)
    .map((point) => {
      const [run, value, low, high] = point.split(" ").map(Number);
      return { run, value, low, high };
    });
}
