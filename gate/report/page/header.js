import { linkTo } from "./address.js";
import { allSeries, machines, tunings, verdict } from "./data.js";
import { breakable, element, fill, note } from "./dom.js";
import { changeText, counted } from "./format.js";
import { signOf, statusLabel } from "./status.js";

function describeHistory() {
  const total = (count) => machines.reduce((sum, machine) => sum + count(machine), 0);
  const runs = counted(
    total((machine) => machine.runs.length),
    "run",
  );
  const steps = counted(
    total((machine) => machine.groups.length),
    "step",
  );
  const creeps = counted(
    total((machine) => machine.creeps.length),
    "case",
  );
  const failing = allSeries.filter((series) => series.failure && !series.isRetired).length;
  const failures = failing > 0 ? `${counted(failing, "case")} failing, ` : "";
  return `${runs} on ${counted(machines.length, "machine")}: ${failures}${steps}, and creep in ${creeps}`;
}

// For each failing status its worst case, and then its first total. A slowdown is judged by its
// size, and any other status by the verdict's order.
function leadingFailures() {
  const failures = verdict.cases.filter((row) => row.isFailing);
  return [...new Set(failures.map((row) => row.status))].flatMap((status) => {
    const rows = failures.filter((row) => row.status === status);
    const [worst] = rows.filter((row) => !row.isTotal).sort((a, b) => b.slowdown - a.slowdown);
    return [worst, rows.find((row) => row.isTotal)].filter(Boolean);
  });
}

// So that no long message or list can push one of them off the first screen.
function worstCases() {
  const line = (row) => {
    const cause = row.why[0] ?? row.reason.split("\n")[0];
    return element(
      "li",
      {},
      statusLabel(row.status, `${row.word} ${changeText(row.change)}`),
      " ",
      element(
        "a",
        { href: linkTo(row.name, row.series?.machine, row.title) },
        breakable(row.title),
      ),
      cause && element("p", { class: "cause" }, cause),
    );
  };
  const rows = leadingFailures();
  return rows.length > 0 && element("ul", { class: "worst" }, rows.map(line));
}

export function drawHeader() {
  const header = document.getElementById("verdict");
  if (verdict) {
    document.title = `clgate: ${verdict.name}`;
    header.className = verdict.name;
    fill(
      header,
      element("h1", {}, `${signOf(verdict.name)} ${verdict.headline}`),
      worstCases(),
      verdict.setup && element("p", {}, verdict.setup),
      element(
        "ul",
        { class: "note" },
        verdict.remarks.map((remark) => element("li", {}, remark)),
      ),
    );
  } else if (tunings.length > 0) {
    fill(header, element("h1", {}, "The fastest configurations"));
  } else if (machines.length > 0) {
    fill(header, element("h1", {}, describeHistory()), note("This report holds no verdict."));
  } else {
    fill(
      header,
      element("h1", {}, "No runs yet"),
      note("Add one with ", element("code", {}, "clgate history add RESULT.json"), "."),
    );
  }
}
