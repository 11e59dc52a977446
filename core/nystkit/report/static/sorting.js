// Sorts a table by the column whose heading is clicked. Failures stay first, and empty cells last.

function setUpSorting(table) {
  const collator = new Intl.Collator("en", { numeric: true });
  const headings = [...table.tHead.rows[0].cells];
  headings.forEach((heading, column) => {
    heading.addEventListener("click", () => {
      const sign = heading.getAttribute("aria-sort") === "ascending" ? -1 : 1;
      for (const other of headings) other.removeAttribute("aria-sort");
      heading.setAttribute("aria-sort", sign > 0 ? "ascending" : "descending");
      const entries = [...table.tBodies[0].rows].map((row) => {
        const cell = row.cells[column];
        return { row, failed: row.matches(".problem"), text: cell.textContent.trim(), value: Number(cell.dataset.value) };
      });
      const byContent = (a, b) => a.value - b.value || collator.compare(a.text, b.text);
      entries.sort((a, b) => b.failed - a.failed || !a.text - !b.text || sign * byContent(a, b));
      table.tBodies[0].replaceChildren(...entries.map(({ row }) => row));
    });
  });
}
