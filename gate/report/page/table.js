import { element, fill } from "./dom.js";
import { followSearch, matching } from "./search.js";

const FIRST_ROWS = 10;
const MORE_ROWS = 500;

const collator = new Intl.Collator("en", { numeric: true });

// Rows without a value go last in both directions.
function sorted(rows, key, direction) {
  const compare = (a, b) => (typeof a === "string" ? collator.compare(a, b) : a - b);
  return rows.toSorted((a, b) => {
    const [first, second] = [key(a), key(b)];
    if (first === null || second === null) return (first === null) - (second === null);
    return direction * compare(first, second);
  });
}

// A spreadsheet would run text that starts like a formula.
function csvCell(value) {
  if (typeof value !== "string") return value ?? "";
  return `"${value.replace(/^[=+\-@\t\r]/, "'$&").replaceAll('"', '""')}"`;
}

function download(records, fileName) {
  const lines = [Object.keys(records[0]), ...records.map(Object.values)];
  const text = lines.map((line) => `${line.map(csvCell).join(",")}\r\n`).join("");
  const href = URL.createObjectURL(new Blob(["\uFEFF", text], { type: "text/csv" }));
  element("a", { href, download: fileName }).click();
}

// A table that sorts by any column and follows the search box. `rows` come worst first, and a column
// with no `key` sorts by that order. `texts` gives what the search finds in a row, and `record` its
// values for the CSV. The `pinned` rows are shown however far down they are. An aborted `signal`
// ends its following the search.
export class ListTable {
  #shown = FIRST_ROWS;
  #sort = null;
  #chosen = null;
  #lines = new Map(); // by row, of those that are shown
  #body = element("tbody");
  #footer = element("div", { class: "controls" });

  constructor({ rows, columns, texts, record, fileName, pinned = [], signal }) {
    Object.assign(this, { rows, columns, texts, record, fileName, pinned: new Set(pinned) });
    const headings = columns.map((column) => {
      const sort = () => this.#sortBy(column, heading, headings);
      const heading = element(
        "th",
        { scope: "col", class: column.kind },
        element("button", { click: sort }, column.title),
      );
      return heading;
    });
    const head = element("thead", {}, element("tr", {}, headings));
    this.node = element(
      "div",
      {},
      element("table", { class: "list" }, head, this.#body),
      this.#footer,
    );
    followSearch(() => this.#draw(), signal);
  }

  // Marks a row, and shows it even when it is far down.
  choose(row) {
    this.#chosen = row;
    this.#draw();
  }

  #sortBy(column, heading, headings) {
    const direction = this.#sort?.column === column ? -this.#sort.direction : 1;
    this.#sort = { column, direction };
    for (const other of headings) other.removeAttribute("aria-sort");
    heading.setAttribute("aria-sort", direction > 0 ? "ascending" : "descending");
    this.#draw();
  }

  #matches() {
    const rows = matching(this.rows, this.texts);
    if (!this.#sort) return rows;
    const { column, direction } = this.#sort;
    if (column.key) return sorted(rows, column.key, direction);
    return direction > 0 ? rows : rows.reverse();
  }

  // The button that was pressed is gone, so the keyboard goes on from the first new row.
  #showMore() {
    const before = new Set(this.#lines.keys());
    this.#shown += MORE_ROWS;
    this.#draw();
    const [, line] = [...this.#lines].find(([row]) => !before.has(row)) ?? [];
    line?.setAttribute("tabindex", -1);
    line?.focus({ preventScroll: true });
  }

  #line(row) {
    return element(
      "tr",
      { class: row === this.#chosen ? "chosen" : undefined },
      this.columns.map(({ kind, title, cell }) =>
        element("td", { class: kind, "data-title": title }, cell(row)),
      ),
    );
  }

  #draw() {
    const rows = this.#matches();
    const shown = rows.filter(
      (row, index) => index < this.#shown || row === this.#chosen || this.pinned.has(row),
    );
    this.#lines = new Map(shown.map((row) => [row, this.#line(row)]));
    fill(this.#body, [...this.#lines.values()]);
    const hidden = rows.length - shown.length;
    fill(
      this.#footer,
      rows.length === 0 && element("span", { class: "note" }, "No case matches the search."),
      hidden > 0 &&
        element(
          "button",
          { click: () => this.#showMore() },
          `Show ${Math.min(hidden, MORE_ROWS)} more`,
        ),
      rows.length > 0 &&
        element(
          "button",
          { click: () => download(rows.map(this.record), this.fileName) },
          "Download CSV",
        ),
    );
  }
}
