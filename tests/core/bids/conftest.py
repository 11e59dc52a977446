"""Recordings of every shape, and data sets as other programs write them."""

import gzip
import json

import numpy as np
import pytest

from nystkit import Event, Recording


@pytest.fixture
def recording():
    rng = np.random.default_rng(0)
    names = ["left_x", "left_y", "left_pupil", "right_x", "right_y", "right_torsion", "target_x"]
    channels = {name: rng.normal(size=300) for name in names}
    channels["left_x"][20:40] = np.nan
    events = [
        Event(0.2, 0.2, "blink", "left"),
        Event(0.5, 0, "message", text='=said "go"'),
        Event(1, 0.5, "target", x_deg=-10.0, y_deg=0.0),
        Event(2, 0.1, "saturation", "right", "x"),
    ]
    return Recording(100, "deg", channels, events, {"Manufacturer": "Ünïcode", "Lab": {"a": [1]}})


class Foreign:
    """Writes a data set by hand, without the code under test."""

    def __init__(self, root):
        self.root = root

    def put(self, name, content):
        file = self.root / name
        file.parent.mkdir(parents=True, exist_ok=True)
        if isinstance(content, dict):
            content = json.dumps(content)
        elif not isinstance(content, str | bytes):
            content = "".join("\t".join(map(str, row)) + "\n" for row in content)
        if isinstance(content, str):
            content = gzip.compress(content.encode()) if name.endswith(".gz") else content.encode()
        file.write_bytes(content)
        return file

    def eye(self, rows=None, name="sub-01/beh/sub-01_task-a_recording-eye1", units="deg", **keys):
        sidecar = {
            "PhysioType": "eyetrack",
            "SamplingFrequency": 100,
            "StartTime": 0,
            "RecordedEye": "left",
            "SampleCoordinateSystem": "eye-in-head",
            "Columns": ["timestamp", "x_coordinate", "y_coordinate"],
            "timestamp": {"Units": "s"},
            "x_coordinate": {"Units": units},
            "y_coordinate": {"Units": units},
        } | keys
        self.put(f"{name}_physio.json", {k: v for k, v in sidecar.items() if v is not None})
        rows = [(i / 100, i, -i) for i in range(200)] if rows is None else rows
        return self.put(f"{name}_physio.tsv.gz", rows)


@pytest.fixture
def foreign(tmp_path):
    return Foreign(tmp_path)
