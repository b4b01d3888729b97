import { verdict } from "./data.js";
import { element, note, section, shape } from "./dom.js";
import { figureText } from "./format.js";

const traceBins = 400;

// A bar for each of the lane's digits, as high as the lane was busy, over the length of the run.
function lanePlot(digits, label) {
  const bars = [...digits].map((digit, bin) => `V${9 - Number(digit)}H${bin + 1}`).join("");
  return shape(
    "svg",
    {
      viewBox: `0 0 ${traceBins} 9`,
      preserveAspectRatio: "none",
      role: "img",
      "aria-label": label,
    },
    shape("rect", { width: digits.length, height: 9 }),
    shape("path", { d: `M0 9${bars}V9Z` }),
  );
}

function sideOfTrace(view, side) {
  const lanes = view.lanes.filter((lane) => /[1-9]/.test(lane.base + lane.new));
  return element(
    "div",
    { class: `trace ${side}` },
    element("strong", {}, side === "base" ? "Base" : "New"),
    lanes.map((lane) => {
      const ninths = [...lane[side]].reduce((sum, digit) => sum + Number(digit), 0);
      const busy = figureText((view.span_ns * ninths) / 9 / traceBins, "ns", 1);
      return [element("span", {}, lane.name), lanePlot(lane[side], `${lane.name}: about ${busy}`)];
    }),
  );
}

export function drawTraces() {
  if (!verdict?.timelines.length) return;
  section(
    "traces",
    ...verdict.timelines.flatMap((view) => [
      element("h3", {}, `${view.title}: ${figureText(view.span_ns, "ns")}`),
      sideOfTrace(view, "base"),
      sideOfTrace(view, "new"),
    ]),
    note("From one traced run of each side, on one scale. A bar is as high as its lane was busy."),
  );
}
