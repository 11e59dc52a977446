// Curves in three dimensions, projected onto a flat plot. This needs no WebGL, of which a browser
// gives a page few contexts and a clinic's machine may have none, and it prints as sharp lines.

const SPACE_AXES = ["x", "y", "z"];

function extent(arrays) {
  let [low, high] = [Infinity, -Infinity];
  for (const values of arrays) {
    for (const value of values) {
      if (Number.isFinite(value)) [low, high] = [Math.min(low, value), Math.max(high, value)];
    }
  }
  return low <= high ? [low, high] : null;
}

function addTurningPlot(element, { data, layout: { scene, ...layout } }) {
  const ranges = SPACE_AXES.map((axis) => extent(data.map((layer) => layer[axis] ?? [])) ?? [0, 0]);
  const inCube = (value, [low, high]) => (2 * ((value ?? NaN) - low)) / (high - low || 1) - 1;
  const view = { turn: -0.95, tilt: 0.4 };

  function project([x, y, z]) {
    const depth = x * Math.sin(view.turn) + y * Math.cos(view.turn);
    return [x * Math.cos(view.turn) - y * Math.sin(view.turn), z * Math.cos(view.tilt) + depth * Math.sin(view.tilt)];
  }

  function flat(points) {
    const projected = points.map(project);
    return { type: "scatter", x: projected.map(([x]) => x), y: projected.map(([, y]) => y) };
  }

  const layers = data.map(({ x, y, z, ...look }) => ({
    look,
    // A flat layer in a solid figure lies on the floor.
    points: Array.from(x, (_, i) => [x[i], y[i], z ? z[i] : ranges[2][0]].map((v, a) => inCube(v, ranges[a]))),
  }));
  const corners = [[-1, -1], [-1, 1], [1, -1], [1, 1]];
  const onEdge = (axis, corner, along) => [...corner.slice(0, axis), along, ...corner.slice(axis)];
  const edges = [0, 1, 2].flatMap((axis) =>
    corners.flatMap((corner) => [onEdge(axis, corner, -1), onEdge(axis, corner, 1), [NaN, NaN, NaN]]),
  );

  /** An axis's title and range, along its lowest edge; for the upright axis, its leftmost. */
  function label(axis) {
    const middle = (corner) => project(onEdge(axis, corner, 0))[axis === 2 ? 0 : 1];
    const corner = corners.reduce((a, b) => (middle(b) < middle(a) ? b : a));
    const [from, to] = [-1, 1].map((along) => project(onEdge(axis, corner, along)));
    const [x, y] = project(onEdge(axis, corner.map((side) => 1.24 * side), 0));
    const [low, high] = ranges[axis].map((value) => Number(value.toPrecision(2)));
    return {
      x,
      y,
      text: `${scene[`${SPACE_AXES[axis]}axis`].title.text}<br>${low} to ${high}`,
      textangle: axis === 2 ? -90 : (-180 / Math.PI) * Math.atan((to[1] - from[1]) / (to[0] - from[0])),
      showarrow: false,
      xanchor: "center",
      yanchor: "middle",
      font: { size: 10 },
    };
  }

  function paint() {
    const cube = { ...flat(edges), mode: "lines", line: { color: "#d5dde3", width: 1 }, showlegend: false };
    const axis = () => ({ visible: false, range: [-1.75, 1.6] });
    const frame = {
      ...layout,
      margin: { l: 0, r: 0, t: layout.showlegend ? 24 : 0, b: 0 },
      xaxis: axis(),
      yaxis: { ...axis(), scaleanchor: "x" },
      annotations: [0, 1, 2].map(label),
    };
    plot(element, [cube, ...layers.map(({ look, points }) => ({ ...look, ...flat(points) }))], frame, { staticPlot: true });
  }

  element.classList.add("turning");
  element.addEventListener("pointerdown", (event) => element.setPointerCapture(event.pointerId));
  element.addEventListener("pointermove", (event) => {
    if (!event.buttons) return;
    view.turn += event.movementX / 100;
    view.tilt = Math.max(0.05, Math.min(1.2, view.tilt + event.movementY / 100));
    paint();
  });
  addPlot(element, paint);
}
