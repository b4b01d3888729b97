import { machines } from "./data.js";
import { commitText } from "./format.js";

const box = document.getElementById("search");

// The page shows ten digits of a commit, and a minus sign that no keyboard has. Accents do not count.
const plain = (text) =>
  text
    .normalize("NFKD")
    .replace(/[\u0300-\u036f]/g, "")
    .toLowerCase()
    .replaceAll("−", "-")
    .replace(/\b([0-9a-f]{10})[0-9a-f]+\b/g, (hash, start) => (/[a-f]/.test(hash) ? start : hash));

// As git has it: the commits after the first, up to the second. Empty if no machine has run both.
function commitsIn(first, second) {
  return machines.flatMap(({ runs }) => {
    const commits = runs.map((run) => plain(commitText(run)));
    const placeOf = (start) =>
      commits.lastIndexOf(
        commits.includes(start) ? start : commits.find((commit) => commit.startsWith(start)),
      );
    const [from, to] = [placeOf(first), placeOf(second)].sort((a, b) => a - b);
    return from < 0 ? [] : commits.slice(from + 1, to + 1);
  });
}

// Whether a text holds the word. Of a range such as a..b, any commit will do.
function finderOf(word) {
  const ends = word.split(/\.{2,}/).filter(Boolean);
  const commits = new Set(ends.length === 2 ? commitsIn(...ends) : []);
  if (commits.size > 0) return (text) => text.split(" ").some((part) => commits.has(part));
  return (text) => ends.every((end) => text.includes(end));
}

// The items whose texts hold every word of the search. `textsOf` may give nested lists.
export function matching(items, textsOf) {
  const finders = plain(box.value).split(/\s+/).filter(Boolean).map(finderOf);
  if (finders.length === 0) return [...items];
  return items.filter((item) => {
    const text = plain(textsOf(item).flat(Infinity).filter(Boolean).join(" "));
    return finders.every((isFoundIn) => isFoundIn(text));
  });
}

export const isSearching = () => box.value.trim() !== "";

// Calls `draw` now, and whenever the search changes, until `signal` is aborted.
export function followSearch(draw, signal) {
  document.getElementById("tools").hidden = false;
  box.addEventListener("input", draw, { signal });
  draw();
}
