import polars as pl
import pytest

from nystkit.report import findings
from nystkit.report.wording import number
from nystkit.results import MEASURE_SCHEMA

ABSENT = {"nystagmus": "absent"}


def jerk(direction, frequency=3.62, amplitude=5.31, waveform="jerk"):
    sizes = {"frequency": frequency, "amplitude": amplitude, "intensity": amplitude}
    return {"nystagmus": "present", "waveform": waveform, "beat_direction": direction, **sizes}


def table(**traces):
    """Clinical rows from ``left_x={measure: value}``. None stands for not assessable."""
    rows = []
    for trace, measures in traces.items():
        eye, axis = trace.split("_")
        for name, value in measures.items():
            row = {"eye": eye, "axis": axis, "analyser": "clinical", "measure": name}
            if value is None:
                rows.append(row | {"status": "not_assessable", "reason": "too noisy"})
            else:
                rows.append(
                    row | {"status": "ok", "label" if isinstance(value, str) else "value": value}
                )
    return pl.DataFrame(rows, schema=MEASURE_SCHEMA)


@pytest.mark.parametrize(
    ("traces", "expected"),
    [
        (
            {"left_x": jerk("right"), "right_x": jerk("right"), "left_y": ABSENT},
            "right-beating jerk, 3.6 Hz, 5.3 deg, both eyes",
        ),
        (
            {"left_x": jerk("right", amplitude=2.0), "right_x": jerk("right")},
            "right-beating jerk, 3.6 Hz, 2.0\N{EN DASH}5.3 deg, both eyes",
        ),
        (
            {"left_x": jerk("left", amplitude=0.4), "left_y": jerk("down")},
            "down-beating jerk, 3.6 Hz, 5.3 deg, left eye; "
            "left-beating jerk, 3.6 Hz, 0.40 deg, left eye",
        ),
        (
            {"left_y": jerk(None, 0.25, None, "pendular"), "right_y": ABSENT},
            "vertical pendular, 0.25 Hz, left eye",
        ),
        (
            {"left_x": jerk("right"), "right_x": {"nystagmus": None}},
            "right-beating jerk, 3.6 Hz, 5.3 deg, left eye; right eye horizontal not assessable",
        ),
        (
            {"left_x": jerk("alternating") | {"periodic_alternation": "present"}},
            "periodic alternating horizontal jerk, 3.6 Hz, 5.3 deg, left eye",
        ),
        (
            {"left_torsion": jerk("upper pole left")},
            "torsional jerk beating upper pole left, 3.6 Hz, 5.3 deg, left eye",
        ),
        ({"left_x": ABSENT, "left_y": ABSENT}, "no nystagmus"),
        ({"left_x": {"nystagmus": None}}, "not assessable: too noisy"),
        ({}, "no clinical findings: the clinical analyser did not run"),
    ],
)
def test_findings_are_in_the_clinics_words(traces, expected):
    assert findings(table(**traces)) == expected


@pytest.mark.parametrize(
    ("value", "text"),
    [
        (3.6049, "3.60"),
        (9.996, "10.0"),
        (-0.012345, "\N{MINUS SIGN}0.0123"),
        (12345.6, "12,346"),
        (45.0, "45"),
        (-0.0, "0"),
        (2.5e-7, "2.50e\N{MINUS SIGN}07"),
    ],
)
def test_numbers_have_three_significant_digits(value, text):
    assert number(value) == text
