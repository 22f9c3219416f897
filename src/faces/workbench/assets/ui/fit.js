// Sets a table that is too wide for its place as one block for each row, so that no figure is out of sight.

/** @type {WeakMap<Element, string>} Measuring is slow, so it is done again only when this changes. */
const measured = new WeakMap();

export function fitTables() {
  for (const box of document.querySelectorAll(
    ":is(.leaf, .effect) .scroll, .winners, .fleet",
  )) {
    const state = `${innerWidth} ${box.closest(".bench")?.className} ${box.textContent}`;
    if (measured.get(box) === state) continue;
    measured.set(box, state);
    box.removeAttribute("data-stacked");
    if (box.scrollWidth <= box.clientWidth) continue;
    const [head, ...rows] = box.querySelectorAll("tr");
    for (const cell of rows.flatMap((row) => [...row.cells]))
      cell.dataset.label =
        (cell.cellIndex && head.cells[cell.cellIndex]?.textContent) || "";
    box.toggleAttribute("data-stacked");
  }
}
