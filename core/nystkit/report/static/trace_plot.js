// One window of time of a recording's traces, as plotly data. Spans are flat: onset, end, onset, ...

const PIXELS_FOR_A_BEAT = 14; // With less room the marks would hide the trace.
const TRACE_MARGIN = { l: 64, r: 12, t: 22, b: 40 }; // page.css lines the overview and legend up with it.
const TAKEN_OUT = ["blink", "artefact", "exclusion"];

/** The lowest and highest sample within each pixel, in time order, with NaN for each gap. */
function outline(samples, rateHz, [from, to], pixels) {
  const first = Math.max(0, Math.floor(from * rateHz));
  const stop = Math.min(samples.length, Math.ceil(to * rateHz) + 1);
  const size = Math.max(1, Math.floor((stop - first) / pixels));
  const [x, y] = [[], []];
  for (let start = first; start < stop; start += size) {
    let [low, high, gap, lowest, highest] = [-1, -1, -1, Infinity, -Infinity];
    for (let i = start, end = Math.min(stop, start + size); i < end; i++) {
      const value = samples[i];
      if (value < lowest) { lowest = value; low = i; }
      if (value > highest) { highest = value; high = i; }
      if (value !== value) gap = i;
    }
    for (const i of [...new Set([low, high, gap])].sort((a, b) => a - b)) {
      if (i < 0) continue;
      x.push(i / rateHz);
      y.push(samples[i]);
    }
  }
  return { x, y };
}

function spansWithin(edges, [from, to]) {
  const found = [];
  for (let i = 0; i < edges.length; i += 2) {
    if (edges[i + 1] >= from && edges[i] <= to) found.push([edges[i], edges[i + 1]]);
  }
  return found;
}

/** The range of the eye's own movement: a blink's spike would flatten the beats. */
function movementRange({ x, y }, takenOut) {
  const spans = takenOut.sort((a, b) => a[0] - b[0]);
  let next = 0;
  const kept = y.filter((_, i) => {
    while (next < spans.length && spans[next][1] < x[i]) next++;
    return next === spans.length || x[i] < spans[next][0];
  });
  return extent([kept]) ?? extent([y]) ?? [0, 0];
}

function bandLayer(spans, mark, [low, high], narrowest) {
  return {
    x: spans.flatMap(([onset, end]) => {
      const right = Math.max(end, onset + narrowest);
      return [onset, right, right, onset, NaN];
    }),
    y: spans.flatMap(() => [low, low, high, high, NaN]),
    mode: "none",
    fill: "toself",
    fillcolor: mark.colour,
    fillpattern: { shape: mark.pattern ?? "", bgcolor: mark.colour, fgcolor: "#66757f", size: 7, solidity: 0.12 },
  };
}

function alongLayer(spans, mark, samples, rateHz, pixelS) {
  const parts = spans.map(([onset, end]) => {
    const nearest = [onset, end].map((time) => Math.round(time * rateHz));
    const inside = [(nearest[0] + 0.01) / rateHz, (nearest[1] - 0.01) / rateHz];
    return outline(samples, rateHz, inside, Math.max(2, (end - onset) / pixelS));
  });
  const joined = (key) => parts.flatMap((part) => [...part[key], NaN]);
  return { x: joined("x"), y: joined("y"), line: { color: mark.colour, width: mark.width } };
}

function targetLayer({ samples, holds }, rateHz, view, pixels) {
  if (samples) return outline(samples, rateHz, view, pixels);
  const shown = holds.filter(([onset, end]) => end >= view[0] && onset <= view[1]);
  return { x: shown.flatMap(([onset, end]) => [onset, end, NaN]), y: shown.flatMap(([, , at]) => [at, at, NaN]) };
}

/**
 * The rows of `trace` between the times in `view`, one above the other.
 * Returns plotly's data and layout, the kinds of mark drawn, and whether beats were too dense to mark.
 */
function traceFigure({ trace, rows, view, exclusions, pixels, sameScale, style }) {
  const pixelS = (view[1] - view[0]) / pixels;
  const found = rows.map((row) => {
    const edges = Object.entries({ ...row.marks, exclusion: exclusions });
    const spans = Object.fromEntries(edges.map(([kind, flat]) => [kind, spansWithin(flat, view)]));
    const line = outline(row.samples, trace.rate_hz, view, pixels);
    return { row, spans, line, range: movementRange(line, TAKEN_OUT.flatMap((kind) => spans[kind])) };
  });
  const dense = found.some(({ spans }) => Math.max(spans.cycle.length, spans.quick_phase.length) * PIXELS_FOR_A_BEAT > pixels);
  const layout = {
    ...structuredClone(style.layout),
    showlegend: false,
    margin: { ...TRACE_MARGIN },
    annotations: [],
    xaxis: { ...structuredClone(style.axis), range: [...view], hoverformat: ".3f", exponentformat: "none" },
  };
  layout.xaxis.title.text = "Time (s)";
  const [data, kinds] = [[], new Set()];

  found.forEach(({ row, spans, line, range }, index) => {
    const peers = found.filter((other) => other.row === row || (sameScale && other.row.unit === row.unit));
    const half = 0.56 * Math.max(...peers.map((other) => other.range[1] - other.range[0])) || 1;
    const shown = [-half, half].map((offset) => (range[0] + range[1]) / 2 + offset);
    const id = index ? index + 1 : "";
    const gap = 0.2 / rows.length;
    const top = 1 - (index * (1 + gap)) / rows.length;
    const domain = [Math.max(0, top - (1 + gap) / rows.length + gap), top];
    layout[`yaxis${id}`] = { ...structuredClone(style.axis), domain, range: shown, fixedrange: true, automargin: false, nticks: 6 };
    layout.xaxis.anchor = `y${id}`;
    const heading = { xref: "paper", yref: "paper", x: 0, y: top, xanchor: "left", yanchor: "bottom", showarrow: false };
    // An axis's own title would move with the width of its numbers, out of line with the other rows.
    const beside = { y: (domain[0] + top) / 2, yanchor: "middle", xshift: -TRACE_MARGIN.l, textangle: -90 };
    layout.annotations.push(
      { ...heading, text: `<b>${plain(row.name)}</b>`, font: { size: 12 } },
      { ...heading, ...beside, text: row.label, font: style.axis.title.font },
    );

    const add = (kind, layer) => {
      if (!layer.x.length) return;
      kinds.add(kind);
      data.push({ type: "scatter", mode: "lines", hoverinfo: "skip", name: kind, yaxis: `y${id}`, ...layer });
    };
    const addAlong = (kind) => dense || add(kind, alongLayer(spans[kind], style.marks[kind], row.samples, trace.rate_hz, pixelS));
    for (const [kind, mark] of Object.entries(style.marks)) {
      if (!mark.width) add(kind, bandLayer(spans[kind], mark, shown, 2 * pixelS));
    }
    const target = targetLayer(trace.targets[row.axis], trace.rate_hz, view, pixels);
    add("target", { ...target, line: { color: style.colours.third, width: 1.3, dash: "dash" } });
    addAlong("foveation");
    add("position", {
      ...line,
      mode: (view[1] - view[0]) * trace.rate_hz * 6 < pixels ? "lines+markers" : "lines",
      marker: { size: 3.5 },
      line: { color: style.colours.reference, width: dense ? 0.8 : 1.2 },
      hoverinfo: undefined,
      hovertemplate: `%{x} s<br>%{y} ${plain(row.unit)}<extra></extra>`,
    });
    addAlong("quick_phase");
  });
  return { data, layout, kinds, dense };
}
