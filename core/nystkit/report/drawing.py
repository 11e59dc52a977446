"""Turns a `Figure` into plotly's JSON. The pages draw it without plotly's Python objects."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from nystkit.figures import Band, Bars, Figure, Heatmap, Layer, Line, Points, Series
from nystkit.report import style
from nystkit.report.thinning import MAX_SERIES_POINTS, peak_indices, thinned
from nystkit.report.wording import place_name
from nystkit.signal.gaps import valid_runs

# plotly reads tags, entities, $TeX$ and %{templates} in every label.
_AS_TEXT = str.maketrans({"&": "&amp;", "<": "&lt;", ">": "&gt;", "$": "&#36;", "%": "&#37;"})
_DENSE_POINTS = 1000
"""From here on a line is drawn thinner, so that its turns stay apart."""
_FEW_MARKERS = 20


def plain(text: str) -> str:
    """Text that plotly shows as it is."""
    return str(text).translate(_AS_TEXT)


def _colours(layers: tuple[Layer, ...]) -> Iterator[str]:
    """The colour of each layer: that of its role, unless a namesake in shape has taken it."""
    given: dict[tuple[type, str], dict[str, str]] = {}
    spares = 0
    for layer in layers:
        role = getattr(layer, "role", "main")
        named = given.setdefault((type(layer), role), {})
        colour = style.ROLE_COLOURS.get(role, style.BLUE)
        if layer.name and named and layer.name not in named and role not in ("data", "reference"):
            colour = style.SPARE_COLOURS[spares % len(style.SPARE_COLOURS)]
            spares += 1
        yield named.setdefault(layer.name, colour) if layer.name else colour


def _curve(x: Any, y: Any, role: str, colour: str) -> dict[str, Any]:
    width = {"data": 0.9, "reference": 1.2}.get(role, 1.1 if len(x) > _DENSE_POINTS else 2.2)
    line = {"color": colour, "width": width, "dash": "dash" if role == "reference" else "solid"}
    return {"type": "scatter", "mode": "lines", "x": x, "y": y, "line": line}


def _markers(points: Points, colour: str) -> dict[str, Any]:
    few = len(points.x) <= _FEW_MARKERS
    marker = {
        "color": colour,
        "size": (9 if few else 5) * (0.75 if points.role == "data" else 1),
        "opacity": 1 if few else 0.7,
        "symbol": style.ROLE_SYMBOLS.get(points.role, "circle"),
    }
    drawn = {"type": "scatter", "mode": "markers", "x": points.x, "y": points.y, "marker": marker}
    if points.low is not None and points.high is not None:
        ends = {"array": points.high - points.y, "arrayminus": points.y - points.low}
        drawn["error_y"] = {**ends, "symmetric": False, "color": colour, "thickness": 1.3}
    return drawn


def _area(band: Band, colour: str) -> dict[str, Any]:
    x, y, gap = [np.empty(0)], [np.empty(0)], np.full(1, np.nan)
    for start, stop in valid_runs((band.x + band.low + band.high).astype(np.float64)).tolist():
        along, low, high = band.x[start:stop], band.low[start:stop], band.high[start:stop]
        x += [along, along[::-1], along[:1], gap]
        y += [low, high[::-1], low[:1], gap]
    window = band.role == "reference"
    return {
        "type": "scatter",
        "mode": "lines",
        "x": np.concatenate(x),
        "y": np.concatenate(y),
        "fill": "toself",
        "fillcolor": style.tint(colour, 0.1 if window else 0.22),
        "line": {"color": colour, "width": 0.8 if window and len(band.x) == 2 else 0},
        "hoverinfo": "skip",
    }


def _drawn(layer: Layer, colour: str) -> dict[str, Any]:
    match layer:
        case Series():
            kept = peak_indices(layer.y, MAX_SERIES_POINTS)
            times_s = layer.start_s + kept / layer.sampling_rate_hz
            return _curve(times_s, layer.y[kept], layer.role, colour)
        case Line():
            curve = _curve(layer.x, layer.y, layer.role, colour)
            return curve if layer.z is None else curve | {"type": "scatter3d", "z": layer.z}
        case Points():
            return _markers(layer, colour)
        case Bars():
            marker = {"color": colour, "opacity": 0.35 if layer.role == "reference" else 0.8}
            return {"type": "bar", "x": layer.x, "y": layer.y, "marker": marker}
        case Band():
            return _area(layer, colour)
        case Heatmap():
            title = {"text": plain(layer.name), "side": "right", "font": {"size": 11}}
            scale = {"title": title, "thickness": 10, "outlinewidth": 0, "tickfont": {"size": 10}}
            cells = {"type": "heatmap", "x": layer.x, "y": layer.y, "z": layer.z}
            return cells | {"colorscale": "Viridis", "colorbar": scale, "zhoverformat": ".3~g"}


def plotly_json(figure: Figure) -> tuple[dict[str, Any], bool]:
    """A figure's ``data`` and ``layout``, and whether a long layer shows only a sample."""
    data, sampled, listed = [], False, {""}
    for whole, colour in zip(figure.layers, _colours(figure.layers), strict=True):
        layer, is_sample = thinned(whole)
        sampled |= is_sample
        in_legend = layer.name not in listed and not isinstance(layer, Heatmap)
        listed.add(layer.name)
        data.append(_drawn(layer, colour) | {"name": plain(layer.name), "showlegend": in_legend})
    labels = {"xaxis": figure.x_label, "yaxis": figure.y_label, "zaxis": figure.z_label}
    layout = style.plot_layout() | {"showlegend": any(d["showlegend"] for d in data)}
    if any(drawn["type"] == "scatter3d" for drawn in data):
        layout["scene"] = {axis: {"title": {"text": plain(text)}} for axis, text in labels.items()}
    else:
        layout |= {axis: style.axis_layout(plain(labels[axis])) for axis in ("xaxis", "yaxis")}
    return {"data": data, "layout": layout}, sampled


def to_plotly(figure: Figure) -> Any:
    """A figure as a ``plotly.graph_objects.Figure``, styled and thinned as in the report."""
    from plotly import graph_objects

    drawn, _ = plotly_json(figure)
    place = f" ({place_name(figure.eye, figure.axis).lower()})" if figure.eye else ""
    drawn["layout"] |= {"title": {"text": plain(figure.title + place)}, "template": "none"}
    drawn["layout"]["margin"]["t"] = 80
    return graph_objects.Figure(drawn)
