"""Small synthetic files in each tracker's format, all of one known eye movement."""

import numpy as np
import pytest


def movement(t):
    """Horizontal and vertical position in degrees."""
    return np.round(3 * np.sin(2 * np.pi * 4 * t) + 1, 3), np.round(2 * np.cos(9 * t) - 0.5, 3)


def lines(rows, separator, decimal="."):
    return "".join(separator.join(map(str, row)).replace(".", decimal) + "\n" for row in rows)


class Formats:
    movement = staticmethod(movement)

    @staticmethod
    def eyefant(count=200, signals=6, repeat=1, lost=()):
        x, y = movement(np.arange(count) / 1000)
        values = np.column_stack([0 * x + 2.5, 0 * x, x, y, -x, -y])[:, -min(signals, 6) :]
        values = values.repeat(repeat, axis=0)
        if signals == 7:
            values = np.column_stack([values, np.arange(len(values)) % 5])
        names = ["Light", "Pulse", "HL", "VL", "HR", "VR", "Mic"][max(6 - signals, 0) :]
        header = f"Number of signals:\t{signals}\nPatient: Zoë Müller\n" + "Remark: none\n" * 5
        header += "".join(f"{n + 1}\t{names[n]}\t°\n" for n in range(signals)) + "\n"
        rows = [(i / repeat, *row) for i, row in enumerate(values.tolist()) if i not in lost]
        return header + lines(rows, "\t", ",")

    @staticmethod
    def chronos_rows(count=200):
        x, y = movement(np.arange(count) / 200)
        return [[i, x[i], y[i], 0.0, 1.0, 0.9, 2.0, 0.8, 9.0, 0.2] for i in range(count)]

    @staticmethod
    def chronos(rows, eye=2):
        header = ["Evaluation of a recording", *(f"Setting {k} is off" for k in "ABCDE")]
        header += [
            f"Eye (right=1, left=2) : {eye}",
            "Method is polar",
            "Number of iris segments: 3",
        ]
        header += [f"Option {k} is on" for k in "ABCD"] + ["Number of lost frames : 0"]
        header += [f"Filter {k} is on" for k in "ABCDEF"]
        header += ["Number of frames with trigger : 0", "Number of frames with no trigger : 0"]
        header += ["Number of recorded blocks : 2", "Number of unrecorded blocks : 0"]
        header += ["--blocks recorded--", "Block 1 from frame 0 to frame 49"]
        header += ["Block 2 from frame 50 to frame 199", "--blocks not recorded--", "Data", "-----"]
        return "\n".join(header) + "\n" + lines(rows, "  ")

    @staticmethod
    def asc_block(start=1000, count=100, eyes="LEFT", rate=500, kind="GAZE", rows=None, extra=""):
        """Sample i is at x = 500 + i, y = 300 - i, and 10 px further right in a second eye."""
        text = f"START\t{start} \t{eyes}\tSAMPLES\tEVENTS\nPRESCALER\t1\nPUPIL\tAREA\n"
        text += f"SAMPLES\t{kind}\t{eyes}{extra}\tRATE\t{rate:7.2f}\tTRACKING\tCR\tFILTER\t2\n"
        for i in range(count):
            cells = [v for e in range(len(eyes.split())) for v in (500 + i + 10 * e, 300 - i, 900)]
            usual = "".join(f"\t{cell:7.1f}" for cell in cells) + "\t..."
            text += f"{int(start + i * 1000 / rate)}{(rows or {}).get(i, usual)}\n"
        return text + f"END\t{int(start + count * 1000 / rate)} \tSAMPLES\tEVENTS\tRES\t35\t35\n"

    @staticmethod
    def tobii(count=200, step=8333):
        x, y = movement(np.arange(count) / 120)
        azimuth, elevation = np.radians(x), np.radians(y)
        direction = np.cos(elevation) * [np.sin(azimuth), -np.tan(elevation), -np.cos(azimuth)]
        titles = ["Recording timestamp", "Sensor", "Participant name"]
        titles += [f"Gaze direction left {axis}" for axis in "XYZ"] + ["Validity left"]
        rows = [
            [round(i * step), "Eye Tracker", "Müller", *direction[:, i].round(6), "Valid"]
            for i in range(count)
        ]
        rows[20][-1] = "Invalid"
        rows.insert(11, [round(10.5 * step), "Mouse", "Müller", "", "", "", ""])
        return lines([titles, *rows], "\t", ",")

    @staticmethod
    def neon(count=200):
        x, y = movement(np.arange(count) / 200)
        titles = "section id,timestamp [ns],gaze x [px],worn,blink id,azimuth [deg],elevation [deg]"
        start = 1_700_000_000_123_456_789
        rows = [
            [
                "a1-b2",
                start + 5_000_000 * i,
                800,
                float(i != 9),
                1 if 40 <= i < 60 else "",
                x[i],
                y[i],
            ]
            for i in range(count)
        ]
        return titles + "\n" + lines(rows, ",")

    @staticmethod
    def openiris(count=200):
        x, y = movement(np.arange(count) / 100)
        parts = ["FrameNumber", "Seconds", "PupilX", "PupilY", "PupilWidth", "Torsion"]
        titles = [eye + part for eye in ("Left", "Right") for part in parts]
        rows = [[0] * 6 + [i, 50 + i / 100, 300 + x[i], 200 + y[i], 40, 1.5] for i in range(count)]
        rows[30][8:] = [0] * 4
        return lines([titles, *rows], " ")

    @staticmethod
    def ics(count=200):
        x, y = movement(np.arange(count) / 250)
        tags = "<TestUID>1f</TestUID><TestType>VVOR</TestType><ListSeparator>;</ListSeparator>\n"
        rows = [[636_000_000_000_000_000 + 40_000 * i, 0.5, x[i], y[i]] for i in range(count)]
        return tags + "<Time><LateralHead><AbsEyePosXR><AbsEyePosYR>\n" + lines(rows, ";", ",")


@pytest.fixture(scope="session")
def formats():
    return Formats


@pytest.fixture
def saved(tmp_path):
    """Save a text under a name that says nothing of its format."""

    def save(text, name="Zoë Müller.data", encoding="utf-8"):
        (tmp_path / name).write_bytes(text.encode(encoding))
        return tmp_path / name

    return save
