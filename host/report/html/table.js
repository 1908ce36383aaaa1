// A sortable table. Rows are added as the reader scrolls, so its length costs nothing.

import { element, reveal } from "./view.js";

const ROWS_AT_ONCE = 100;

// A table's height may change as it is fitted, so that waits until sizes have been reported.
const resizes = new ResizeObserver((entries) => {
  for (const { target } of entries) {
    requestAnimationFrame(() => target.table.fit());
  }
});

// A column is { title, value(item), cell(item), hint, text }. Numbers sort largest first.
export class Table {
  constructor(box, columns, sortedBy) {
    this.box = box;
    this.columns = columns.filter(Boolean);
    this.sortedBy = this.columns.find((column) => column.title === sortedBy) ?? this.columns[0];
    this.descending = !this.sortedBy.text;
    this.headings = this.columns.map((column) => this.heading(column));
    this.body = element("tbody");
    box.replaceChildren(
      element("table", {}, element("thead", {}, element("tr", {}, ...this.headings)), this.body),
    );
    box.table = this;
    resizes.observe(box);
    box.onscroll = () => {
      if (box.scrollTop + 2 * box.clientHeight > box.scrollHeight) {
        this.extend();
      }
    };
    this.body.onclick = (event) => {
      if (!event.target.closest("a, button") && getSelection().isCollapsed) {
        event.target.closest("tr")?.querySelector("a, button")?.click();
      }
    };
    this.body.onkeydown = (event) => this.step(event);
    this.body.addEventListener("focusin", (event) => this.enterAt(event.target.closest("tr")));
  }

  heading(column) {
    const onclick = () => {
      this.descending = column === this.sortedBy ? !this.descending : !column.text;
      this.sortedBy = column;
      this.show(this.items);
    };
    const button = element("button", { type: "button", title: column.hint ?? "", onclick });
    button.append(column.title);
    return element("th", { scope: "col", className: column.text ? "text" : "" }, button);
  }

  show(items) {
    const { value, text } = this.sortedBy;
    const ascending = text ? new Intl.Collator("en").compare : (a, b) => a - b;
    const sign = this.descending ? -1 : 1;
    this.items = items;
    this.sorted = [...items].sort((a, b) => sign * ascending(value(a), value(b)));
    this.headings.forEach((heading, index) => {
      const order = this.descending ? "descending" : "ascending";
      heading.setAttribute("aria-sort", this.columns[index] === this.sortedBy ? order : "none");
    });
    this.body.replaceChildren();
    this.box.scrollTop = 0;
    this.extend();
  }

  extend(count = ROWS_AT_ONCE) {
    const shown = this.body.rows.length;
    for (const item of this.sorted.slice(shown, shown + count)) {
      const cells = this.columns.map((column) =>
        element("td", { className: column.text ? "text" : "" }, column.cell(item)),
      );
      const row = element("tr", { className: item === this.marked ? "marked" : "" }, ...cells);
      // Tab enters the table once, and the arrow keys go on from there.
      row.querySelector("a")?.setAttribute("tabindex", this.body.rows.length > 0 ? -1 : 0);
      this.body.append(row);
    }
    this.fit();
  }

  // Where the figures do not fit side by side, the bars go, and then the rows wrap.
  fit() {
    const table = this.body.parentNode;
    const { scrollTop } = this.box;
    table.className = "";
    if (table.offsetWidth > this.box.clientWidth) {
      table.className = "without-bars";
    }
    if (table.offsetWidth > this.box.clientWidth) {
      const figures = this.headings.slice(1).map((heading) => heading.offsetWidth);
      table.style.setProperty("--figure", `${Math.max(...figures)}px`);
      table.className = "without-bars stacked";
    }
    this.box.style.scrollPaddingTop = `${table.tHead.offsetHeight}px`;
    this.box.scrollTop = scrollTop;
  }

  step(event) {
    const direction = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (direction) {
      event.preventDefault();
      this.body.rows[event.target.closest("tr").sectionRowIndex + direction]
        ?.querySelector("a")
        ?.focus();
    }
  }

  enterAt(row) {
    this.body.querySelector("a[tabindex='0']")?.setAttribute("tabindex", -1);
    row.querySelector("a")?.setAttribute("tabindex", 0);
  }

  mark(item) {
    this.marked = item;
    this.body.querySelector(".marked")?.classList.remove("marked");
    const index = this.sorted.indexOf(item);
    if (index >= this.body.rows.length) {
      this.extend(index - this.body.rows.length + ROWS_AT_ONCE);
    }
    const row = this.body.rows[index];
    if (row) {
      row.classList.add("marked");
      this.enterAt(row);
      reveal(this.box, row);
    }
  }
}

export function nameColumn(title, value, cell) {
  return { title, text: true, value, cell };
}

export function figureColumn(title, value, format, hint) {
  return { title, value, hint, cell: (item) => (value(item) > 0 ? format(value(item)) : "") };
}
