const box = document.getElementById("search");

// The page shows ten digits of a commit, and a minus sign that no keyboard has.
const plain = (text) =>
  text
    .toLowerCase()
    .replaceAll("−", "-")
    .replace(/\b([0-9a-f]{10})[0-9a-f]+\b/g, (hash, start) => (/[a-f]/.test(hash) ? start : hash));

// The items whose texts hold every word of the search. `textsOf` may give nested lists.
export function matching(items, textsOf) {
  const words = plain(box.value).split(/\s+/).filter(Boolean);
  if (words.length === 0) return [...items];
  return items.filter((item) => {
    const text = plain(textsOf(item).flat(Infinity).filter(Boolean).join(" "));
    return words.every((word) => text.includes(word));
  });
}

export const isSearching = () => box.value.trim() !== "";

// Calls `draw` now, and whenever the search changes.
export function followSearch(draw) {
  document.getElementById("tools").hidden = false;
  box.addEventListener("input", draw);
  draw();
}
