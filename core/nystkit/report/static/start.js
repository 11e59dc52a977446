// Brings to life whichever parts the page has.

function setUpCopying(button) {
  button.addEventListener("click", async () => {
    const text = document.getElementById("methods-text");
    getSelection().selectAllChildren(text);
    try {
      await navigator.clipboard.writeText(text.innerText);
      button.textContent = "Copied";
    } catch {
      button.textContent = "Selected: press Ctrl+C";
    }
  });
}

addEventListener("DOMContentLoaded", async () => {
  const { style, trace, curation, dataset } = await readData(document.getElementById("page-data"));
  if (trace) {
    const exclusions = exclusionEdges(curation.exclusions);
    setUpExcerpt(trace, style, exclusions);
    const viewer = new Viewer(trace, style, exclusions);
    if (curation.recording) setUpReview(curation, viewer);
    setUpCopying(document.getElementById("copy-methods"));
  }
  if (dataset) setUpDataset(dataset, style);
  document.querySelectorAll("table.sortable").forEach(setUpSorting);
  setUpTabs();
  await Promise.all([...document.querySelectorAll("figure > script")].map(setUpFigure));
  document.body.dataset.ready = "";
});

if (window.Plotly) document.getElementById("no-scripts").remove();
