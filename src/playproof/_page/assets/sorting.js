"use strict";

/* A column's button sorts the table by its cells' `data-value`. Cells with none go last. */
for (const button of document.querySelectorAll("thead button")) {
  button.onclick = () => {
    const heading = button.closest("th");
    const body = document.querySelector("tbody");
    const sign = heading.getAttribute("aria-sort") === "ascending" ? -1 : 1;
    const valueOf = (row) => row.cells[heading.cellIndex].dataset.value;
    const order = (a, b) => (a && b ? sign * (a - b || a.localeCompare(b)) : !a - !b);
    body.append(...[...body.rows].sort((a, b) => order(valueOf(a), valueOf(b))));
    for (const other of heading.parentElement.cells) other.removeAttribute("aria-sort");
    heading.setAttribute("aria-sort", sign > 0 ? "ascending" : "descending");
  };
}
