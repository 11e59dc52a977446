"""Real recordings with an independent record of their blinks."""

import numpy as np
import polars as pl
from scipy.io import loadmat

from nystkit import Recording

LUND_BLINK, LUND_OTHER = 5, 6


def tobii(folder, eye="left"):
    """One eye's recording, and how far that eye was open in mm."""
    file = folder / "tobii-blinks" / "slow_blinks.tsv"
    table = pl.read_csv(file, separator="\t", decimal_comma=True, infer_schema_length=None)
    x, y, z = (table[f"Gaze direction {eye} {axis}"].to_numpy() for axis in "XYZ")
    channels = {
        f"{eye}_x": np.degrees(np.arctan2(x, -z)),
        f"{eye}_y": np.degrees(np.arctan2(-y, -z)),
        f"{eye}_pupil": table[f"Pupil diameter {eye}"].to_numpy(),
    }
    return Recording(120, "deg", channels), table[f"Eye openness {eye}"].to_numpy()


def lund(folder):
    """Each recording's name, the recording, and both labellers' labels with shape (2, samples)."""
    for file in sorted((folder / "healthy-lund").glob("*_MN.mat")):
        first, second = (
            loadmat(f, simplify_cells=True)["ETdata"]["pos"]
            for f in (file, file.with_name(file.name.replace("_MN", "_RA")))
        )
        # One pair of files differs by a few samples at the end.
        first, second = first[: len(second)], second[: len(first)]
        lost = (first[:, 3:5] == 0).all(axis=1)
        metres = (first[:, 3:5] - (512, 384)) * (0.38 / 1024, -0.30 / 768)
        x, y = np.where(lost, np.nan, np.degrees(np.arctan(metres / 0.67)).T)
        rate_hz = 200 if file.name.startswith("UH47") else 500
        recording = Recording(rate_hz, "deg", {"left_x": x, "left_y": y, "left_pupil": first[:, 1]})
        yield file.name.split("_labelled")[0], recording, np.array([first[:, 5], second[:, 5]])


def phone(folder):
    """Each stimulus direction and its recording, at the nearest samples of a 60 Hz grid."""
    for file in sorted((folder / "optokinetic-phone").glob("*.csv")):
        time_s, x, y = pl.read_csv(file).to_numpy().T
        grid_s = np.arange(0, time_s[-1], 1 / 60)
        nearest = np.rint(np.interp(grid_s, time_s, np.arange(len(time_s)))).astype(int)
        dropped = np.abs(time_s[nearest] - grid_s) > 0.75 / 60
        x, y = np.where(dropped, np.nan, [np.interp(grid_s, time_s, v) for v in (x, y)])
        yield file.stem, Recording(60, "deg", {"left_x": x, "left_y": y})


def infantile(folder):
    """A patient's jerk nystagmus, without blinks."""
    x = loadmat(folder / "infantile-jerk" / "ts_example.mat")["ts"].ravel()
    return Recording(200, "deg", {"left_x": x})
