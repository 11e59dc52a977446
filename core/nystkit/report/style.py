"""Colours and the look of a plot.

The hues are those of Okabe and Ito's palette, which stay apart with each kind of colour blindness.
Marks also differ in shape, for a page that is printed in grey.
"""

from typing import Any

INK = "#1c2b36"
GREY = "#66757f"
FAINT = "#9aa8b2"
BLUE = "#0072b2"
VERMILION = "#d55e00"
GREEN = "#009e73"
ORANGE = "#e69f00"
PURPLE = "#cc79a7"
SKY = "#56b4e9"

ROLE_COLOURS = {"data": FAINT, "main": BLUE, "second": VERMILION, "third": GREEN, "reference": INK}
SPARE_COLOURS = (ORANGE, PURPLE, SKY, INK)
"""For further layers in a role that is taken."""
ROLE_SYMBOLS = {"second": "diamond", "third": "square", "reference": "x-thin-open"}


def tint(colour: str, opacity: float) -> str:
    """A colour that lets what is behind it through."""
    red, green, blue = bytes.fromhex(colour[1:])
    return f"rgba({red},{green},{blue},{opacity})"


MARKS: dict[str, dict[str, Any]] = {
    "quick_phase": {"label": "Quick phase", "colour": VERMILION, "width": 2.4},
    "foveation": {"label": "Foveation", "colour": tint(SKY, 0.6), "width": 8},
    "gaze_shift": {"label": "Gaze shift", "colour": tint(PURPLE, 0.45)},
    "blink": {"label": "Blink", "colour": tint(GREY, 0.22)},
    "artefact": {"label": "Artefact", "colour": tint(ORANGE, 0.3), "pattern": "."},
    "exclusion": {"label": "Excluded", "colour": tint(INK, 0.1), "pattern": "/"},
}
"""How each kind of span is marked: along the trace if it has a width, else as a band behind it."""


def axis_layout(title: str = "") -> dict[str, Any]:
    """One axis of a plot."""
    return {
        "title": {"text": title, "standoff": 8, "font": {"size": 12, "color": GREY}},
        "gridcolor": "#edf1f4",
        "zeroline": False,
        "showline": True,
        "linecolor": "#c3ced6",
        "ticks": "outside",
        "ticklen": 3,
        "tickcolor": "#c3ced6",
        "tickfont": {"size": 11, "color": GREY},
        "hoverformat": ".4~g",
        "exponentformat": "power",
        "automargin": True,
    }


def plot_layout() -> dict[str, Any]:
    """What the layouts of all plots share."""
    return {
        "font": {"family": 'system-ui, "Segoe UI", Helvetica, Arial, sans-serif', "color": INK},
        "margin": {"l": 56, "r": 12, "t": 28, "b": 42},
        "paper_bgcolor": "#fff",
        "plot_bgcolor": "#fff",
        "hovermode": "closest",
        "hoverlabel": {"bgcolor": "#fff", "namelength": -1, "font": {"color": INK, "size": 12}},
        "legend": {"orientation": "h", "x": 0, "y": 1, "yanchor": "bottom", "font": {"size": 11}},
        # plotly otherwise offers a button that uploads the figure's data.
        "modebar": {"remove": ["sendChartToCloud"]},
        "barmode": "overlay",
        "bargap": 0.06,
    }
