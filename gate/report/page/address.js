// What the page shows is in its address, so that a link or a reload shows the same.
export const address = () => new URLSearchParams(location.hash.slice(1));

// Changes one entry, without a jump or a step in the browser's history.
export function remember(key, value) {
  const entries = address();
  entries.set(key, value);
  history.replaceState(null, "", `#${entries}`);
}

// The address of one case. `title` tells apart the rows of a verdict that have one name.
export function linkTo(name, machine, title = name) {
  const entries = { case: name, ...(machine && { machine: machine.name }) };
  return `#${new URLSearchParams(title === name ? entries : { ...entries, row: title })}`;
}

// As in protocol/case_name.cpp: without the suffixes that say how it was timed, and with its axes sorted.
function identityOf(name) {
  const [family, ...parts] = name.split("/");
  const kept = parts.filter(
    (part) => !/^(manual_time$|(iterations|min_time|min_warmup_time|repeats):)/.test(part),
  );
  const isSetting = (part) => /^[^:]+:(?!:)/.test(part);
  return [
    family,
    ...kept.filter((part) => !isSetting(part)),
    ...kept.filter(isSetting).sort(),
  ].join("/");
}

// The items that go by this name: in its very spelling, or else in any.
export function named(items, name, namesOf) {
  const exact = items.filter((item) => namesOf(item).includes(name));
  if (exact.length > 0) return exact;
  const wanted = identityOf(name);
  return items.filter((item) => namesOf(item).some((other) => identityOf(other) === wanted));
}
