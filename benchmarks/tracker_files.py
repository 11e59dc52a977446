"""A synthetic file for each reader: 1000 Hz, and binocular where the format allows."""

import numpy as np
import polars as pl
import scipy.io
import tomli_w

import nystkit
from nystkit_plugins.readers.mne import to_raw

TRACES = ["left_x", "left_y", "right_x", "right_y"]
SIGNS = dict.fromkeys([*TRACES, "left_torsion", "right_torsion"], 1)
ASC_START_MS = 1_000_000
ASC_HEADER = f"""** DATE: Wed Aug 20 07:31:15 2014
** TYPE: EDF_FILE BINARY EVENT SAMPLE TAGGED
** VERSION: EYELINK II 1
** SOURCE: EYELINK CL
** EYELINK II CL v5.03 Jul  3 2014
**
MSG\t999990 DISPLAY_COORDS 0 0 1023 767
MSG\t999999 RECCFG CR 1000 2 1 LR
MSG\t999999 GAZE_COORDS 0.00 0.00 1023.00 767.00
START\t{ASC_START_MS} \tLEFT\tRIGHT\tSAMPLES\tEVENTS
PRESCALER\t1
VPRESCALER\t1
PUPIL\tAREA
EVENTS\tGAZE\tLEFT\tRIGHT\tRATE\t1000.00\tTRACKING\tCR\tFILTER\t2
SAMPLES\tGAZE\tLEFT\tRIGHT\tRATE\t1000.00\tTRACKING\tCR\tFILTER\t2
"""
MS = pl.col("time_ms")


def movement(seconds):
    """A table of time_ms and the four traces in degrees."""
    time_ms = np.arange(round(1000 * seconds))
    noise = np.random.default_rng(0).normal(0, 0.05, (4, len(time_ms)))
    traces = (3 * np.sin(time_ms / 40) + noise).round(4)
    return pl.DataFrame({"time_ms": time_ms} | dict(zip(TRACES, traces, strict=True)))


def _save(file, table, above="", below="", **csv):
    with file.open("wb") as stream:
        stream.write(above.encode())
        table.write_csv(stream, include_header=not above, quote_style="never", **csv)
        stream.write(below.encode())


def _with_units(table):
    return table.rename({trace: f"{trace}_deg" for trace in TRACES})


def text(file, table, **csv):
    _save(file, _with_units(table), **csv)


def matlab(file, table):
    columns = {column.name: column.to_numpy() for column in _with_units(table)}
    scipy.io.savemat(file, columns, do_compression=True)


def eyelink(file, table):
    """Rows as the converter writes them, with four fixations a second and a blink every five."""
    t, lost = MS + ASC_START_MS, MS % 5000 >= 4900
    pixels = [(500 + 35 * pl.col(c)).round(1).cast(pl.String).str.pad_start(7) for c in TRACES]
    row = pl.when(lost).then(pl.format("{}" + "\t   .\t   .\t    0.0" * 2 + "\t.....", t))
    parts = [row.otherwise(pl.format("{}" + "\t{}\t{}\t  900.0" * 2 + "\t.....", t, *pixels))]
    for eye in "LR":
        fixation = f"\nEFIX {eye}   {{}}\t{{}}\t250\t  500.0\t  500.0\t    900\nSFIX {eye}   {{}}"
        blink = pl.format(f"\nEBLINK {eye} {{}}\t{{}}\t100", t - 99, t)
        parts.append(pl.when(MS % 5000 == 4999).then(blink))
        parts.append(pl.when(MS % 250 == 249).then(pl.format(fixation, t - 249, t, t + 1)))
    end = f"END\t{ASC_START_MS + table.height} \tSAMPLES\tEVENTS\tRES\t  35.00\t  35.00\n"
    _save(file, table.select(pl.concat_str(parts, ignore_nulls=True)), ASC_HEADER, end)


def eyefant(file, table):
    signals = "".join(f"{number}\t{trace}\n" for number, trace in enumerate(TRACES, 1))
    _save(file, table, f"Number of signals:\t4\n{signals}\n", separator="\t", decimal_comma=True)
    return {"units": "deg", "signs": SIGNS}


def iris6500(file, table):
    _save(file, table.select((pl.col("left_x", "right_x") * 100 + 2048).cast(pl.Int16)))
    gains = {trace: {"offset": 2048, "gain": 0.01} for trace in ("left_x", "right_x")}
    return {"reader": "iris6500", "sampling_rate_hz": 1000, "calibration": gains}


def chronos(file, table):
    for eye, code, path in (("left", 2, file), ("right", 1, file.with_stem(file.stem[:-1] + "R"))):
        x, y = f"{eye}_x", f"{eye}_y"
        rows = table.select(MS, x, y, unused=0, torsion=pl.col(y), correlation=0.9)
        _save(path, rows, f"Eye (right=1, left=2) : {code}\n--blocks recorded--\n", separator=" ")
    return {"sampling_rate_hz": 1000, "signs": SIGNS}


def fif(file, table):
    traces = {trace: table[trace].to_numpy() for trace in TRACES}
    recording = nystkit.Recording.from_arrays(sampling_rate_hz=1000, units="deg", **traces)
    to_raw(recording).save(file, overwrite=True, verbose="error")


def tobii(file, table):
    columns = {"Recording timestamp": 1000 * MS, "Sensor": pl.lit("Eye Tracker")}
    for eye in ("left", "right"):
        x, y = (pl.col(f"{eye}_{axis}").radians().sin() for axis in "xy")
        for axis, part in zip("XYZ", (x, -y, -(1 - x**2 - y**2).sqrt()), strict=True):
            columns[f"Gaze direction {eye} {axis}"] = part
        columns[f"Validity {eye}"] = pl.lit("Valid")
    _save(file, table.select(**columns), separator="\t", decimal_comma=True, float_precision=5)


def neon(file, table):
    columns = {"timestamp [ns]": 1_700_000_000 * 10**9 + 10**6 * MS, "worn": pl.lit(1.0)}
    _save(file, table.select(**columns | {"azimuth [deg]": "left_x", "elevation [deg]": "left_y"}))


def openiris(file, table):
    columns = {}
    for eye in ("Left", "Right"):
        x, y = (pl.col(f"{eye.lower()}_{axis}") for axis in "xy")
        parts = {"Seconds": 1 + MS / 1000, "PupilX": 300 + x, "PupilY": 200 + y}
        parts |= {"PupilWidth": pl.lit(40.0), "Torsion": y}
        columns |= {eye + title: part for title, part in parts.items()}
    _save(file, table.select(**columns), separator=" ", float_precision=4)
    return {"signs": SIGNS}


def ics_impulse(file, table):
    rows = table.select(636 * 10**15 + 10_000 * MS, "right_x", "right_y")
    above = "<TestUID>1</TestUID>\n<Time><AbsEyePosXR><AbsEyePosYR>\n"
    _save(file, rows, above, separator=";", decimal_comma=True)
    return {"signs": SIGNS}


WRITERS = {
    "text": (text, "text.csv"),
    "matlab": (matlab, "matlab.mat"),
    "eyelink": (eyelink, "eyelink.asc"),
    "eyefant": (eyefant, "eyefant.txt"),
    "iris6500": (iris6500, "iris6500.csv"),
    "chronos": (chronos, "chronos_L.dat"),
    "mne": (fif, "mne_raw.fif"),
    "tobii": (tobii, "tobii.tsv"),
    "neon": (neon, "neon.csv"),
    "openiris": (openiris, "openiris.txt"),
    "ics-impulse": (ics_impulse, "ics-impulse.txt"),
}


def write_all(folder, seconds, readers=tuple(WRITERS)):
    """Write each file in turn, and yield its reader's name, its path and its profile's or None."""
    table = movement(seconds)
    for reader in readers:
        write, name = WRITERS[reader]
        profile_file = None
        if profile := write(folder / name, table):
            profile_file = folder / f"{reader}.toml"
            profile_file.write_text(tomli_w.dumps(profile))
        yield reader, folder / name, profile_file
