// The review form. It starts from the stored curation, and saves the whole of it as a file.

function exclusionEdges(exclusions) {
  return exclusions.flatMap(({ onset_s, duration_s }) => [onset_s, onset_s + duration_s]);
}

function download(name, text) {
  const href = URL.createObjectURL(new Blob([text], { type: "application/json" }));
  Object.assign(document.createElement("a"), { href, download: name }).click();
}

function setUpReview(stored, viewer) {
  const form = document.getElementById("curation");
  const table = document.getElementById("exclusions");
  const status = document.getElementById("curation-status");
  const { duration_s } = viewer.trace;
  const field = (row, name) => row.querySelector(`[name=${name}]`);
  // Sums of decimals carry binary dust, which is far below any sample's length.
  const tidy = (seconds) => Number(seconds.toFixed(9));
  let unsaved = false;

  const exclusions = () =>
    [...table.tBodies[0].rows].map((row) => {
      const [onset, end] = ["onset", "end"].map((name) => field(row, name).valueAsNumber);
      let fault = "";
      if (end <= onset) fault = "The span must end after it starts.";
      if (end > tidy(duration_s)) fault = `The recording ends at ${tidy(duration_s)} s.`;
      field(row, "end").setCustomValidity(fault);
      return { onset_s: onset, duration_s: tidy(end - onset), reason: field(row, "reason").value.trim() };
    });

  function changed() {
    unsaved = true;
    table.hidden = !table.tBodies[0].rows.length;
    status.textContent = "Not saved yet.";
    document.getElementById("curation-next").hidden = true;
    document.getElementById("curation-pending").hidden = false;
    viewer.setExclusions(exclusionEdges(exclusions().filter((span) => span.duration_s > 0)));
  }

  function addRow(onset, end, reason = "") {
    const row = document.getElementById("exclusion-row").content.firstElementChild.cloneNode(true);
    field(row, "onset").value = tidy(Math.max(0, onset));
    field(row, "end").value = tidy(Math.min(duration_s, end));
    field(row, "reason").value = reason;
    field(row, "remove").addEventListener("click", () => {
      row.remove();
      changed();
    });
    field(row, "show").addEventListener("click", () => {
      const [from, to] = ["onset", "end"].map((name) => field(row, name).valueAsNumber);
      if (to > from) viewer.show((from + to) / 2, 2 * (to - from) + 1);
      document.getElementById("trace").scrollIntoView();
    });
    table.tBodies[0].append(row);
    table.hidden = false;
    return row;
  }

  viewer.onSelect = (onset, end) => {
    const row = addRow(Math.floor(onset * 1000) / 1000, Math.ceil(end * 1000) / 1000);
    changed();
    field(row, "reason").focus({ preventScroll: true });
  };
  for (const span of stored.exclusions) addRow(span.onset_s, span.onset_s + span.duration_s, span.reason);
  document.getElementById("exclude-view").addEventListener("click", () => viewer.onSelect(...viewer.view));
  form.addEventListener("input", changed);
  // Enter ends a reason. It would otherwise save a review that has only begun.
  table.addEventListener("keydown", (event) => event.key === "Enter" && event.target.matches("input") && event.preventDefault());
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    const [reviewer, decision, note] = ["reviewer", "decision", "note"].map((name) => form.elements[name].value.trim());
    const curation = { ...stored, reviewer, decision, note, exclusions: exclusions().sort((a, b) => a.onset_s - b.onset_s) };
    download(`${stored.recording}_curation.json`, `${JSON.stringify(curation, null, 2)}\n`);
    unsaved = false;
    status.textContent = "Saved to your downloads. The numbers on this page change with the next run.";
    document.getElementById("curation-next").hidden = false;
  });
  addEventListener("beforeunload", (event) => unsaved && event.preventDefault());
}
