// Files that both the tests and the check of several screens draw.
import { writeJson } from "./pages.js";

export const FORMULA = '=1+1, "é"';
export const CAUSE = "k.cl:43 is now: for (int k = 0; k < 20; ++k) x = 0.5f * (x + in[i] / x);";

// Of 12 kernels, the two with the smallest shares are slower.
export function writeRecordedVerdict() {
  const row = (name, change, more) => ({
    name,
    metric: "median_ns",
    status: change > 0 ? "slower" : "same",
    base: 1e6,
    new: 1e6 + 1e6 * change,
    change,
    interval: [change - 0.01, change + 0.01],
    ...more,
  });
  const why = (...texts) => texts.map((text) => ({ kind: "source", text }));
  const bytes = { metric: "total_bytes", base: 2 ** 22, new: 2 ** 22, interval: null };
  const names = ["café", FORMULA, ..."abcdefgh"];
  return writeJson("recorded.json", {
    schema: 1,
    verdict: "regression",
    geomean_change: 0,
    threshold: 0.05,
    coverage: 1,
    notes: Array(6).fill("A long note, which must not push the kernel off the first screen."),
    cases: [
      row("total/work_time", 0.07, { why: why("kernels run for 70 us more") }),
      row("total/bytes_to_device", 0, bytes),
      ...names.map((name) => row(name, 0, { share: 0.09 })),
      row("sharpen", 0.52, { share: 0.06, why: why("-O0 is new", "it spills"), device: "Chip 2" }),
      row("tone_map", 0.94, { share: 0.04, why: why(CAUSE), rerun: "clgate gate a b" }),
    ],
  });
}

// 27 configurations, whose times are the products of these factors.
export function writeTuning() {
  const factors = {
    width: { 1: 4.1, 4: 2, 16: 1 },
    per_item: { 1: 1, 2: 1.4, 8: 2.1 },
    wg: { 0: 1.05, 64: 1, 256: 1.04 },
  };
  let products = [["blur", 1]];
  for (const [axis, values] of Object.entries(factors)) {
    products = products.flatMap(([name, time]) =>
      Object.entries(values).map(([value, factor]) => [`${name}/${axis}:${value}`, time * factor]),
    );
  }
  const cases = products
    .sort((a, b) => a[1] - b[1])
    .map(([name, time]) => ({
      name,
      status: time === 1 ? "best" : "slower",
      time_ns: 100 * time,
      change: time - 1,
      interval: time === 1 ? null : [time - 1, time - 1],
      rounds: 5,
      reason: "",
    }));
  const sizes = [{ name: "blur", best: [cases[0].name], cases }];
  const facts = { schema: 1, setup: "Chip", threshold: 0.05, rounds: 5, seconds: 1 };
  return writeJson("tuning.json", { ...facts, sizes });
}
