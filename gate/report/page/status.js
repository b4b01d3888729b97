import { element } from "./dom.js";

const SIGNS = {
  pass: "✓",
  regression: "▲",
  undecided: "?",
  broken: "✕",
  missing: "✕",
  changed: "≠",
  slower: "▲",
  faster: "▼",
  same: "=",
  best: "★",
  tied: "☆",
};
const WORSE = ["broken", "missing", "changed", "slower"];
const BETTER = ["faster", "best", "tied"];

export const signOf = (status) => SIGNS[status] ?? "·";

export function toneOf(status) {
  if (WORSE.includes(status)) return "worse";
  return BETTER.includes(status) ? "better" : "";
}

export const statusLabel = (status, words = status) =>
  element("span", { class: toneOf(status) }, `${signOf(status)} ${words}`);
