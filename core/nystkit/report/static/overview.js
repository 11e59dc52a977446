// The strip under the viewer: the whole recording, with a frame around the part in view.

class Overview {
  constructor(canvas, viewer) {
    Object.assign(this, { canvas, viewer, pixels: 0 });
    const move = (event) => {
      const { duration_s } = viewer.trace;
      const length = viewer.length < duration_s ? viewer.length : Math.min(10, duration_s / 4);
      if (event.buttons) viewer.show((event.offsetX / canvas.clientWidth) * duration_s, length);
    };
    canvas.addEventListener("pointerdown", (event) => {
      canvas.setPointerCapture(event.pointerId);
      move(event);
    });
    canvas.addEventListener("pointermove", move);
  }

  paint() {
    const { canvas, viewer } = this;
    const { trace, style } = viewer;
    const [width, height] = [canvas.clientWidth, canvas.clientHeight];
    if (!width) return;
    const whole = [0, trace.duration_s];
    if (this.pixels !== width) {
      const { samples, marks } = trace.rows[trace.main];
      this.pixels = width;
      this.line = outline(samples, trace.rate_hz, whole, width);
      this.range = movementRange(this.line, [marks.blink, marks.artefact].flatMap((edges) => spansWithin(edges, whole)));
    }
    Object.assign(canvas, { width: width * devicePixelRatio, height: height * devicePixelRatio });
    const pen = canvas.getContext("2d");
    pen.scale(devicePixelRatio, devicePixelRatio);
    const across = (time) => (time / trace.duration_s) * width;
    const box = ([from, to]) => [across(from), 1, Math.max(2, across(to - from)), height - 2];
    const [low, high] = this.range;

    pen.strokeStyle = style.colours.data;
    this.line.y.forEach((value, i, y) => {
      const point = [across(this.line.x[i]), 4 + ((height - 8) * (high - value)) / (high - low || 1)];
      if (Number.isFinite(y[i - 1])) pen.lineTo(...point);
      else pen.moveTo(...point);
    });
    pen.stroke();
    pen.fillStyle = `${style.colours.reference}55`;
    for (const span of spansWithin(viewer.exclusions, whole)) pen.fillRect(...box(span));
    if (viewer.length === trace.duration_s) return;
    Object.assign(pen, { fillStyle: `${style.colours.main}22`, strokeStyle: style.colours.main, lineWidth: 2 });
    pen.fillRect(...box(viewer.view));
    pen.strokeRect(...box(viewer.view));
  }
}
