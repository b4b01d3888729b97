const box = document.getElementById("search");

// The page shows ten digits of a commit, and a minus sign that no keyboard has. Accents do not count.
const plain = (text) =>
  text
    .normalize("NFKD")
    .replace(/[\u0300-\u036f]/g, "")
    .toLowerCase()
    .replaceAll("−", "-")
    .replace(/\b([0-9a-f]{10})[0-9a-f]+\b/g, (hash, start) => (/[a-f]/.test(hash) ? start : hash));

// The items whose texts hold every word of the search, and both ends of a range such as a..b.
// `textsOf` may give nested lists.
export function matching(items, textsOf) {
  const words = plain(box.value)
    .split(/\s+|\.{2,}/)
    .filter(Boolean);
  if (words.length === 0) return [...items];
  return items.filter((item) => {
    const text = plain(textsOf(item).flat(Infinity).filter(Boolean).join(" "));
    return words.every((word) => text.includes(word));
  });
}

export const isSearching = () => box.value.trim() !== "";

// Calls `draw` now, and whenever the search changes, until `signal` is aborted.
export function followSearch(draw, signal) {
  document.getElementById("tools").hidden = false;
  box.addEventListener("input", draw, { signal });
  draw();
}
