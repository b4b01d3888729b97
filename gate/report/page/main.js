import { address, named } from "./address.js";
import { allSeries, verdict } from "./data.js";
import { drawHeader } from "./header.js";
import { HistoryView } from "./history.js";
import { SweepView } from "./sweeps.js";
import { drawTraces } from "./traces.js";
import { drawTunings } from "./tuning.js";
import { drawCases } from "./verdict.js";

drawHeader();
const caseTable = drawCases();
drawTraces();
drawTunings();
const historyView = allSeries.length > 0 ? new HistoryView() : undefined;
const sweepView = new SweepView();

// The verdict's row and the series that the address names, as far as there are such.
function linkedCase() {
  const [name, machine, title] = ["case", "machine", "row"].map((key) => address().get(key));
  if (!name) return {};
  const isOn = (series) => !machine || series?.machine.name === machine;
  const rows = named(verdict?.cases ?? [], name, (next) => [next.name]).filter((next) =>
    isOn(next.series),
  );
  const row = rows.find((next) => next.title === title) ?? rows[0];
  const namesOf = (series) => [series.name, ...series.formerNames];
  return { name, row, linked: row ? row.series : named(allSeries.filter(isOn), name, namesOf)[0] };
}

// Shows that case, or else the worst. Returns the element to scroll to.
function showCase() {
  const { name, row, linked } = linkedCase();
  const series = linked ?? verdict?.cases.find((next) => next.series)?.series ?? historyView?.worst;
  caseTable?.choose(row);
  if (name && !linked) historyView?.showNone(name);
  else historyView?.show(series);
  sweepView.show(series?.name.split("/")[0]);
  return document.querySelector(linked ? "#history" : "#cases .chosen");
}

const followLink = () => showCase()?.scrollIntoView();

followLink();
addEventListener("hashchange", followLink);
// A link to the case that is shown already changes no address.
addEventListener(
  "click",
  ({ target }) => target.closest("a")?.hash === location.hash && location.hash && followLink(),
);
// A canvas does not follow the style sheet.
matchMedia("(prefers-color-scheme: dark)").addEventListener("change", showCase);
