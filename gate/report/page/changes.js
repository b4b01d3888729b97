// The steps and creep of a history, in words.
import { linkTo } from "./address.js";
import { machines } from "./data.js";
import { breakable, element, fill, note } from "./dom.js";
import { changeText, commitText, dayText } from "./format.js";
import { followSearch, isSearching, matching } from "./search.js";
import { statusLabel } from "./status.js";

const FIRST_CHANGES = 5;

export const directionOf = (shift) => (shift.worsening > 0 ? "slower" : "faster");
export const shiftText = (shift) => `${directionOf(shift)} ${changeText(shift.change)}`;
export const shiftLabel = (shift) => statusLabel(directionOf(shift), shiftText(shift));

export const seriesLink = (series) =>
  element("a", { href: linkTo(series.name, series.machine) }, breakable(series.name));

export const rangeText = ({ runs }, shift) =>
  `${commitText(runs[shift.lastBefore])}..${commitText(runs[shift.firstAfter])}`;

// What a search finds in a step or creep: its kind, its causes, and all commits that may be to blame.
// Creep can span thousands, so only a step has their subjects too.
export function shiftTexts(machine, shift) {
  const suspectsOf = ({ lastBefore, firstAfter }) =>
    machine.runs.slice(lastBefore + 1, firstAfter + 1);
  const ranges = [shift.range ?? shift, shift.group?.range ?? shift.group].filter(Boolean);
  const suspects = ranges.flatMap(suspectsOf);
  return [
    shift.group ? ["step", suspects.map((run) => run.subject)] : "creep",
    shift.why,
    suspects.map(commitText),
  ];
}

// Oldest first.
export const shiftsOf = (series) =>
  [...series.steps, ...series.creeps].sort((a, b) => a.firstAfter - b.firstAfter);

// One of a series' own, with all the doubt about its place.
export function describeShift(machine, shift) {
  const place = rangeText(machine, shift);
  const range = shift.range && rangeText(machine, shift.range);
  return [
    shiftLabel(shift),
    shift.range ? " at " : " by creep over ",
    element("code", {}, place),
    range && range !== place && ["; the noise allows ", element("code", {}, range)],
    shift.why?.map((cause) => note(cause)),
  ];
}

// The rest is built when it is opened, since a long history has thousands.
export function foldedList(items, describe, kind) {
  const list = (part) =>
    element(
      "ul",
      { class: kind },
      part.map((item) => element("li", {}, describe(item))),
    );
  const rest = items.slice(FIRST_CHANGES);
  const summary = element("summary", { class: "note" }, `${rest.length} more`);
  const toggle = ({ target }) => target.children.length === 1 && target.append(list(rest));
  return [
    list(items.slice(0, FIRST_CHANGES)),
    rest.length > 0 && element("details", { toggle }, summary),
  ];
}

// `whole` is a group of steps, or a creep.
function describeChange({ machine, whole, shifts }) {
  const run = machine.runs[whole.firstAfter];
  const where = machines.length > 1 && ` on ${machine.name}`;
  const line = (shift) => [
    shiftLabel(shift),
    " ",
    seriesLink(machine.series[shift.series]),
    shift.remark && ` (${shift.remark})`,
    shift.why?.length > 0 && note(shift.why[0]),
  ];
  const range = element("code", {}, rangeText(machine, whole));
  if (!whole.steps) return [`${dayText(run)}: creep over `, range, where, foldedList(shifts, line)];
  const what = whole.steps.length > 1 ? `${whole.steps.length} cases moved together` : "a step";
  return [
    `${dayText(run)}: ${what} at `,
    range,
    where,
    whole.range && note(`The noise allows any commit of ${rangeText(machine, whole.range)}.`),
    (run.subject || whole.cause) && note(whole.cause || run.subject),
    foldedList(shifts, line),
  ];
}

// With only those of its cases that the search finds.
function narrowed({ machine, whole }) {
  const shifts = matching(whole.steps ?? [whole], (shift) => [
    whole.cause,
    dayText(machine.runs[whole.firstAfter]),
    machines.length > 1 && machine.name,
    machine.series[shift.series].name,
    [shiftText(shift), shift.remark],
    shiftTexts(machine, shift),
  ]);
  return { machine, whole, shifts };
}

export function changeList() {
  const time = ({ machine, whole }) => Date.parse(machine.runs[whole.firstAfter].place);
  const changes = machines
    .flatMap((machine) =>
      [...machine.groups, ...machine.creeps].map((whole) => ({ machine, whole })),
    )
    .sort((a, b) => time(b) - time(a) || b.whole.firstAfter - a.whole.firstAfter);
  const node = element("div");
  followSearch(() => {
    const found = changes.map(narrowed).filter(({ shifts }) => shifts.length > 0);
    const none = isSearching()
      ? "None matches the search."
      : "None. A step shows once three runs agree on each side of it.";
    fill(node, found.length > 0 ? foldedList(found, describeChange, "changes") : note(none));
  });
  return node;
}
