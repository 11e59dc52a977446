import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

import nystkit
from nystkit import InputError

BOTH = "LEFT\tRIGHT"
LOST = "\t   .\t   .\t    0.0\t..."


def x_of(recording, eye="left"):
    return recording.trace(eye, "x")


def test_blocks_are_one_recording_with_gaps(formats, saved):
    recording = nystkit.read(saved(formats.asc_block() + formats.asc_block(start=1400)))
    ramp = 500.0 + np.arange(100)
    assert_array_equal(x_of(recording), [*ramp, *[np.nan] * 100, *ramp])
    assert [(e.kind, e.onset_s, e.duration_s) for e in recording.events] == [("pause", 0.2, 0.2)]
    assert recording.units == "px"
    assert np.diff(recording.trace("left", "y"))[0] == 1  # Toward the top of the screen.
    assert not any("Calibration" in key for key in recording.metadata)


@pytest.mark.parametrize("extra", ["", "\tVEL\tRES", "\tHTARGET", "\tINPUT"])
@pytest.mark.parametrize(
    "tail", ["", "\t...", "\t  127.0\t...", "\t... \t 4717.0\t 2908.0\t ......"]
)
def test_rows_are_trusted_over_the_columns_that_the_header_promises(formats, saved, extra, tail):
    text = formats.asc_block(extra=extra).replace("\t...\n", tail + "\n")
    assert_array_equal(x_of(nystkit.read(saved(text))), 500 + np.arange(100))


@pytest.mark.parametrize(
    "lost", [LOST, "\t   .\t   .\t    0.0", "\t.\t.", "", LOST + "\t .\t .\t M.."]
)
@pytest.mark.parametrize("eyes", ["LEFT", BOTH])
def test_a_block_that_opens_with_lost_rows_of_any_width(formats, saved, lost, eyes):
    recording = nystkit.read(saved(formats.asc_block(eyes=eyes, rows={0: lost, 1: lost, 7: lost})))
    for channel in recording.channels.values():
        assert np.flatnonzero(np.isnan(channel)).tolist() == [0, 1, 7]


def test_tiny_empty_and_unclosed_blocks(formats, saved):
    unclosed = formats.asc_block(start=1020, count=10).rpartition("END")[0]
    text = formats.asc_block(count=1) + formats.asc_block(start=1010, count=0) + unclosed
    text += formats.asc_block(start=1100, count=5).rpartition("END")[0] + "1110\t  50"
    valid = np.flatnonzero(~np.isnan(x_of(nystkit.read(saved(text)))))
    assert valid.tolist() == [0, *range(10, 20), *range(50, 55)]


def test_binocular_turning_monocular(formats, saved):
    text = formats.asc_block(eyes=BOTH) + formats.asc_block(start=1300, eyes="RIGHT")
    recording = nystkit.read(saved(text))
    assert np.isnan(x_of(recording)[100:]).all()
    assert x_of(recording, "right")[[0, 150]].tolist() == [510, 500]


@pytest.mark.parametrize("start", [1000, 1000.5])
@pytest.mark.parametrize("count", [3, 100, 101])
def test_every_sample_at_2000_hz_is_kept(formats, saved, start, count):
    recording = nystkit.read(saved(formats.asc_block(start, count, rate=2000)))
    assert recording.sampling_rate_hz == 2000
    assert_array_equal(x_of(recording), 500 + np.arange(count))


def test_an_export_of_one_eye_under_a_header_for_both(formats, saved):
    text = formats.asc_block(eyes="RIGHT").replace("\tRIGHT\tSAMPLES", f"\t{BOTH}\tSAMPLES")
    assert nystkit.read(saved(text)).eyes == ("right",)
    text = text.replace("GAZE\tRIGHT", f"GAZE\t{BOTH}")
    with pytest.raises(InputError, match="hold one eye"):
        nystkit.read(saved(text))
    assert nystkit.read(saved(text.replace("END", "SFIX R 1100\nEND"))).eyes == ("right",)


def test_pixels_become_degrees_but_href_is_never_pixels(formats, saved):
    screen = {"screen": {"distance_m": 0.5, "width_m": 0.4, "height_m": 0.3}}
    coords = "MSG\t900 GAZE_COORDS 0.00 0.00 799.00 599.00\n"
    gaze = nystkit.read(saved(coords + formats.asc_block()), profile=screen)
    href = nystkit.read(saved(coords + formats.asc_block(kind="HREF")), profile=screen)
    assert_allclose([x_of(gaze)[0], gaze.trace("left", "y")[0]], [np.degrees(np.arctan(0.1)), 0])
    assert_allclose(x_of(href)[0], np.degrees(np.arctan(500 / 15000)))


@pytest.mark.parametrize(
    "change",
    [
        lambda t: t.replace("\t", "  "),
        lambda t: t.replace(".0", ",0"),
        lambda t: t.replace("\n", "\r\n\r\n"),
    ],
    ids=["spaces", "decimal commas", "empty lines"],
)
def test_other_ways_of_saving(formats, saved, change):
    text = formats.asc_block(eyes=BOTH)
    assert nystkit.read(saved(change(text), encoding="utf-16")) == nystkit.read(saved(text))


def test_text_in_a_row_is_an_error_with_its_line(formats, saved):
    with pytest.raises(InputError, match="line 8 has 'oops'"):
        nystkit.read(saved(formats.asc_block(rows={3: "\toops\t1.0\t900.0\t..."})))


def test_blocks_at_two_rates_are_chosen_between(formats, saved):
    file = saved(formats.asc_block() + formats.asc_block(start=2000, rate=1000))
    with pytest.raises(InputError, match="block 2 is GAZE at 1000"):
        nystkit.read(file)
    assert nystkit.read(file, profile={"parameters": {"blocks": [2]}}).sampling_rate_hz == 1000


def test_blinks_and_messages_are_kept_and_names_are_not(formats, saved):
    lines = ["EBLINK L 1020\t1038\t20", "MSG\t1050 -10 target left", "MSG\t1060 hello Zoë"]
    lines += ["MSG\t1061 Smith sits", "MSG\t1062 patient Jones", "MSG\t1063 !V TRIAL_VAR id 7"]
    text = "** CONVERTED FROM C:\\data\\Smith.edf using edfapi\n" + formats.asc_block()
    recording = nystkit.read(saved(text.replace("END", "\n".join([*lines, "END"]))))
    assert [(e.kind, e.onset_s, e.duration_s, e.eye, e.text) for e in recording.events] == [
        ("blink", 0.02, 0.02, "left", ""),
        ("message", 0.06, 0, None, "target left"),
    ]
    assert "Smith" not in repr((recording.metadata, recording.history))
