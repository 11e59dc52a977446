// The trace on the first screen, and the viewer for the whole of it.

const FEWEST_SAMPLES_IN_VIEW = 8;
const DRAG_HINTS = {
  zoom: "Drag across the trace to zoom in; double-click to see all of it.",
  pan: "Drag the trace to move along it.",
  select: "Drag across a span to exclude it.",
};

function drawTraces(holder, settings, extraLayout, config) {
  const element = holder.querySelector(".plot");
  const figure = traceFigure({ ...settings, pixels: element.clientWidth - TRACE_MARGIN.l - TRACE_MARGIN.r });
  plot(element, figure.data, { ...figure.layout, ...extraLayout }, { displayModeBar: false, ...config });
  for (const entry of holder.querySelectorAll("[data-mark]")) entry.hidden = !figure.kinds.has(entry.dataset.mark);
  return figure;
}

function setUpExcerpt(trace, style, exclusions) {
  const holder = document.getElementById("excerpt");
  const settings = { trace, style, exclusions, rows: [trace.rows[trace.main]], view: trace.excerpt_s };
  addPlot(holder.querySelector(".plot"), () => drawTraces(holder, settings, { dragmode: false }));
}

class Viewer {
  /** Called with the onset and end of a span that was dragged over to exclude it. */
  onSelect = null;

  constructor(trace, style, exclusions) {
    Object.assign(this, { trace, style, exclusions, view: [0, trace.duration_s], dragmode: "zoom" });
    this.holder = document.getElementById("viewer");
    this.element = this.holder.querySelector(".plot");
    this.element.style.setProperty("--rows", trace.rows.length);
    this.sameScale = document.getElementById("same-scale");
    this.overview = new Overview(document.getElementById("overview"), this);
    addPlot(this.element, () => this.paint(), () => this.listenToPlot());
    this.listenToControls();
  }

  get length() {
    return this.view[1] - this.view[0];
  }

  get middle() {
    return (this.view[0] + this.view[1]) / 2;
  }

  /** Show so many seconds around a time, as far as the recording reaches. */
  show(middle, length = this.length) {
    const { duration_s, rate_hz } = this.trace;
    length = Math.min(duration_s, Math.max(length, FEWEST_SAMPLES_IN_VIEW / rate_hz));
    const from = Math.max(0, Math.min(middle - length / 2, duration_s - length));
    this.view = [from, from + length];
    repaint(this.element);
  }

  setExclusions(edges) {
    this.exclusions = edges;
    repaint(this.element);
  }

  paint() {
    const { trace, style, view, exclusions, dragmode } = this;
    const settings = { trace, style, view, exclusions, rows: trace.rows, sameScale: this.sameScale?.checked };
    const { dense } = drawTraces(this.holder, settings, { dragmode, selectdirection: "h", selections: [] }, { doubleClick: false });
    const more = dense ? " Quick phases and foveation periods are marked once you zoom in." : "";
    document.getElementById("trace-hint").textContent = DRAG_HINTS[dragmode] + more;
    this.overview.paint();
  }

  listenToPlot() {
    this.element.on("plotly_relayout", (change) => {
      if (change["xaxis.autorange"]) return this.show(0, Infinity);
      if (!Object.keys(change).some((key) => key.startsWith("xaxis.range"))) return;
      const [from, to] = this.element.layout.xaxis.range;
      this.show((from + to) / 2, to - from);
    });
    this.element.on("plotly_doubleclick", () => this.show(0, Infinity));
    this.element.on("plotly_selected", (selection) => {
      const span = selection?.range?.x;
      // plotly is still finishing the drag, and would put its selection box back.
      if (span) setTimeout(() => this.onSelect(Math.min(...span), Math.max(...span)));
    });
  }

  listenToControls() {
    const onClick = (selector, act) =>
      document.querySelectorAll(selector).forEach((button) => button.addEventListener("click", () => act(button.dataset)));
    const step = (direction) => this.show(this.middle + 0.8 * direction * this.length);
    onClick("[data-show]", ({ show }) => this.show(this.middle, Number(show)));
    onClick("[data-step]", (data) => step(Number(data.step)));
    onClick("[data-drag]", ({ drag }) => {
      this.dragmode = drag;
      for (const button of document.querySelectorAll("[data-drag]")) button.setAttribute("aria-pressed", button.dataset.drag === drag);
      repaint(this.element);
    });
    this.sameScale?.addEventListener("change", () => repaint(this.element));
    const keys = {
      ArrowLeft: () => step(-1),
      ArrowRight: () => step(1),
      "+": () => this.show(this.middle, this.length / 2),
      "-": () => this.show(this.middle, this.length * 2),
    };
    document.getElementById("trace").addEventListener("keydown", (event) => {
      if (!keys[event.key] || event.ctrlKey || event.metaKey || event.altKey) return;
      event.preventDefault();
      keys[event.key]();
    });
  }
}
