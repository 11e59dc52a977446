// The data set's page: the filter, the distributions and the change across sessions.

const DISTRIBUTION_BINS = 40;

function grouped(items, keyOf) {
  const groups = new Map();
  for (const item of items) {
    const key = keyOf(item);
    if (!groups.has(key)) groups.set(key, []);
    groups.get(key).push(item);
  }
  return groups;
}

function median(values) {
  const sorted = Float64Array.from(values).sort();
  return (sorted[(sorted.length - 1) >> 1] + sorted[sorted.length >> 1]) / 2;
}

const rounded = (value) => (typeof value === "number" ? String(Number(value.toPrecision(3))) : value);

/** Markers that name their recording and lead to its page. */
function recordingLayer(points, measure, colour) {
  return {
    type: "scatter",
    mode: "markers",
    x: points.map((point) => point.x),
    y: points.map((point) => point.y),
    customdata: points.map(({ recording }) => (recording.has_page ? recording.stem : "")),
    text: points.map(({ recording, value }) => `${plain(recording.stem)}<br>${plain(`${rounded(value)} ${measure.unit}`)}`),
    hoverinfo: "text",
    cliponaxis: false,
    marker: { color: colour, size: points.length > 200 ? 5 : 9, opacity: 0.8 },
  };
}

function frameOf(style, x, y) {
  const axis = ({ title = "", ...rest }) => ({ ...structuredClone(style.axis), title: { ...style.axis.title, text: plain(title) }, ...rest });
  return { ...structuredClone(style.layout), showlegend: false, margin: { l: 48, r: 16, t: 12, b: 42 }, xaxis: axis(x), yaxis: axis(y) };
}

/** Points stacked into a histogram; for categories, one row of points for each. */
function distributionFigure(points, measure, style) {
  const stack = (groups, place) => [...groups.values()].flatMap((group) => group.map((point, i) => ({ ...point, ...place(point, i + 1) })));
  const counts = (groups) => {
    const most = Math.max(4, ...[...groups.values()].map((group) => group.length));
    return { title: "Recordings", range: [0, most * 1.04 + 0.5], dtick: most < 10 ? 1 : undefined };
  };
  if (measure.labels.length) {
    const groups = grouped(points, (point) => point.value);
    const labels = measure.labels.filter((label) => groups.has(label));
    // Many points fill a bar column by column, so that each can still be clicked.
    const depth = Math.min(9, Math.ceil(points.length / DISTRIBUTION_BINS));
    const across = (rank) => (0.5 / (depth + 1)) * (((rank - 1) % depth) - (depth - 1) / 2);
    const stacked = stack(groups, (point, rank) => ({ x: Math.ceil(rank / depth) * depth - (depth - 1) / 2, y: labels.indexOf(point.value) + across(rank) }));
    const ticktext = labels.map((label) => plain(`${label} (${groups.get(label).length})`));
    const rows = { tickvals: labels.map((_, i) => i), ticktext, range: [labels.length - 0.5, -0.5] };
    return { data: [recordingLayer(stacked, measure, style.colours.main)], layout: frameOf(style, counts(groups), rows), note: `n = ${points.length}` };
  }
  const values = points.map((point) => point.value);
  const [low, high] = extent([values]) ?? [0, 0];
  const groups = grouped(points, ({ value }) => Math.round((DISTRIBUTION_BINS * (value - low)) / (high - low || 1)));
  const stacked = stack(groups, (point, rank) => ({ x: point.value, y: rank }));
  const layout = frameOf(style, { title: measure.unit }, counts(groups));
  const data = [recordingLayer(stacked, measure, style.colours.main)];
  // Rightward and leftward values would cancel in a median.
  if (measure.signed || !values.length) return { data, layout, note: `n = ${values.length}` };
  const middle = median(values);
  const line = { color: style.colours.reference, width: 1, dash: "dash" };
  layout.shapes = [{ type: "line", x0: middle, x1: middle, yref: "paper", y0: 0, y1: 1, line }];
  return { data, layout, note: `${`median ${rounded(middle)} ${measure.unit}`.trim()}, n = ${values.length}` };
}

/** `courses` holds the points of each participant's task, and `sessions` their order in time. */
function changeFigure(courses, measure, sessions, highlighted, style) {
  const layers = (chosen, colour, width) => {
    const placed = chosen.map((course) =>
      course.map(({ recording, value }) => {
        const order = sessions.all ?? sessions.of[recording.subject];
        return { recording, value, x: order.indexOf(recording.session), y: value };
      }),
    );
    const path = placed.flatMap((course) => {
      const visits = [...grouped(course, (point) => point.x)].sort(([a], [b]) => a - b);
      return [...visits.map(([x, runs]) => [x, median(runs.map((run) => run.y))]), [NaN, NaN]];
    });
    const line = { x: path.map(([x]) => x), y: path.map(([, y]) => y), line: { color: colour, width } };
    const opacity = chosen.length > 50 ? 0.25 : 0.7;
    return [{ type: "scatter", mode: "lines", hoverinfo: "skip", opacity, ...line }, recordingLayer(placed.flat(), measure, colour)];
  };
  const most = Math.max(...Object.values(sessions.of).map((order) => order.length));
  const labels = sessions.all ?? Array.from({ length: most }, (_, i) => i + 1);
  const x = { title: sessions.all ? "Session" : "Session, in each participant's own order", range: [-0.3, labels.length - 0.7] };
  const own = courses.filter((course) => course[0].recording.subject === highlighted);
  return {
    data: [...layers(courses, style.colours[highlighted ? "data" : "main"], 1.2), ...layers(own, style.colours.second, 2.5)],
    layout: frameOf(style, { ...x, tickvals: labels.map((_, i) => i), ticktext: labels.map(plain) }, { title: measure.unit }),
  };
}

function setUpDataset({ recordings, measures, sessions }, style) {
  const [filter, traceChoice, participantChoice] = ["filter", "trace-choice", "participant-choice"].map((id) => document.getElementById(id));
  const rows = [...document.querySelectorAll("#recordings tbody tr")];
  rows.forEach((row, index) => {
    const words = [...row.querySelectorAll(".stem, .findings div, .badge, .review")].map((part) => part.textContent).join(" ").toLowerCase();
    Object.assign(recordings[index], { row, index, words });
  });
  const shown = () => recordings.filter(({ row }) => !row.hidden);

  /** `followed` is the trace of a course, whose line must go on to 0 when the nystagmus is gone. */
  const pointsOf = (among, measure, followed = null) =>
    among.flatMap((recording) => {
      const trace = Number(traceChoice.value || (followed ?? recording.main ?? NaN));
      const gone = followed !== null && measure.zero_without_nystagmus && recording.absent.includes(trace);
      const value = measure.values[recording.index][trace] ?? (gone ? 0 : null);
      return value === null ? [] : [{ recording, value }];
    });

  function courses(measure) {
    const followed = shown().filter(({ subject, session }) => session && Object.hasOwn(sessions.of, subject));
    return [...grouped(followed, (one) => [one.subject, one.task, one.acquisition].join(" ")).values()]
      .map((course) => {
        const rank = (one) => sessions.of[one.subject].indexOf(one.session);
        const first = course.sort((a, b) => rank(a) - rank(b)).find((one) => one.main !== null);
        return first ? pointsOf(course, measure, first.main) : [];
      })
      .filter((points) => points.length);
  }

  const elements = [...document.querySelectorAll("[data-distribution], [data-change]")].map((holder) => {
    const element = holder.querySelector(".plot");
    const { distribution, change } = holder.dataset;
    const measure = measures[distribution ?? change];
    const paint = () => {
      const figure = change
        ? changeFigure(courses(measure), measure, sessions, participantChoice.value, style)
        : distributionFigure(pointsOf(shown(), measure), measure, style);
      if (!change) holder.querySelector(".summary").textContent = figure.note;
      plot(element, figure.data, figure.layout);
    };
    const open = ({ points: [{ customdata: stem }] }) => stem && location.assign(`./${stem}.html`);
    addPlot(element, paint, () => element.on("plotly_click", open));
    return element;
  });
  const repaintAll = () => elements.forEach(repaint);
  traceChoice?.addEventListener("change", repaintAll);
  participantChoice?.addEventListener("change", repaintAll);

  let pause;
  filter.addEventListener("input", () => {
    const wanted = filter.value.toLowerCase().split(/\s+/);
    for (const { row, words } of recordings) row.hidden = !wanted.every((word) => words.includes(word));
    document.getElementById("filter-count").textContent = filter.value ? `${shown().length} of ${rows.length}` : "";
    clearTimeout(pause);
    pause = setTimeout(repaintAll, 250);
  });
}
