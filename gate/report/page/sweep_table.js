// A sweep's figures as a table, for a reader with no pointer, and for a spreadsheet.
import { ceilingPercent, ceilingShare, whyAboveCeiling } from "./ceiling.js";
import { seriesLink } from "./changes.js";
import { element, message } from "./dom.js";
import { counted, figureText } from "./format.js";
import { ListTable } from "./table.js";

function sweepTable(cases, unit, signal) {
  const figureOf = (next) => (next.failure ? null : next.figure);
  const columns = [
    {
      title: "Case",
      kind: "name",
      key: (next) => next.name,
      cell: (next) => [seriesLink(next), message(next.failure || whyAboveCeiling(next))],
    },
    {
      title: "Figure",
      kind: "figure",
      key: figureOf,
      cell: (next) => figureText(figureOf(next), unit),
    },
    cases.some((next) => next.ceiling) && {
      title: "Of the ceiling",
      kind: "figure",
      key: ceilingShare,
      cell: ceilingPercent,
    },
  ].filter(Boolean);
  const record = (next) => ({
    name: next.name,
    machine: next.machine.name,
    value: figureOf(next),
    unit,
    ceiling: next.ceiling?.name,
    ceiling_value: next.ceiling?.figure,
    ceiling_share: ceilingShare(next),
    remark: next.failure || whyAboveCeiling(next),
  });
  const failed = cases.filter((next) => next.failure);
  return new ListTable({
    rows: [...failed, ...cases.filter((next) => !next.failure)],
    columns,
    texts: (next) => [next.name, next.failure],
    record,
    fileName: "sweep.csv",
    pinned: failed,
    signal,
  });
}

// The table is built when it is opened. `signal` tells that it has left the page.
export function sweepFigures(cases, unit, signal) {
  const toggle = ({ target }) =>
    target.children.length === 1 && target.append(sweepTable(cases, unit, signal).node);
  return element(
    "details",
    { toggle },
    element("summary", { class: "note" }, `The figures of ${counted(cases.length, "case")}`),
  );
}
