function scaled(value, units, digits) {
  const rounded = Math.abs(Number(value.toPrecision(digits)));
  const place = Math.min(Math.max(Math.floor(Math.log10(rounded || 1) / 3), 0), units.length - 1);
  return `${Number((value / 1000 ** place).toPrecision(digits))} ${units[place]}`.trim();
}

// As on the terminal, an amount of memory is in powers of 1,024. A rate is in powers of 1,000.
function bytesText(bytes, digits) {
  const units = ["B", "KiB", "MiB", "GiB", "TiB", "PiB"];
  let place = 0;
  while (Math.abs(bytes) / 1024 ** place >= 999.5 && place < units.length - 1) ++place;
  return `${Number((bytes / 1024 ** place).toPrecision(digits))} ${units[place]}`;
}

export function figureText(value, unit, digits = 3) {
  if (value === null) return "";
  if (unit === "B") return bytesText(value, digits);
  if (unit === "ns") return scaled(value, ["ns", "µs", "ms", "s"], digits);
  return scaled(
    value,
    ["", "k", "M", "G", "T", "P"].map((prefix) => prefix + unit),
    digits,
  );
}

export function changeText(change) {
  if (change === null) return "";
  return `${change < 0 ? "−" : "+"}${Math.abs(100 * change).toFixed(Math.abs(change) < 10 ? 1 : 0)}%`;
}

export const intervalText = (interval) => interval.map(changeText).join(" to ");

// As on the command line: 64Ki, 4Mi.
export function countText(count) {
  for (const [suffix, size] of [
    ["Gi", 2 ** 30],
    ["Mi", 2 ** 20],
    ["Ki", 2 ** 10],
  ]) {
    if (count >= size && count % size === 0) return count / size + suffix;
  }
  return String(count);
}

export const isGroupAxis = (axis) => axis === "wg" || axis === "local";

// A work-group size of 0 leaves the choice to the driver.
export const isDriversChoice = (axis, value) => isGroupAxis(axis) && String(value) === "0";

export const valueText = (axis, value) =>
  isDriversChoice(axis, value) ? "auto" : countText(value);

export const settingText = (axis, value) => `${axis} ${valueText(axis, value)}`;

export const counted = (count, noun) => `${count} ${noun}${count === 1 ? "" : "s"}`;

export const dayText = (run) => run.date.slice(0, 10);

export const timeText = (run) => `${dayText(run)} ${run.date.slice(11, 16)}`;

export const commitText = (run) =>
  /^[0-9a-f]{40,}$/.test(run.commit) ? run.commit.slice(0, 10) : run.commit || timeText(run);
