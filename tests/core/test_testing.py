"""Every built-in plugin keeps the contract, and the checks catch one that does not."""

import itertools

import numpy as np
import pytest

from nystkit import Measure, Output
from nystkit.plugin import Analyser, MeasureSpec, Preprocessor, Reader
from nystkit.plugin.registry import Installed, installed_plugins
from nystkit.reading import Source
from nystkit.testing import check_analyser, check_preprocessor, check_reader

PLUGINS = installed_plugins()


@pytest.mark.parametrize("name", PLUGINS.preprocessors)
def test_built_in_preprocessors(name):
    check_preprocessor(name)


@pytest.mark.parametrize("name", [n for n, p in PLUGINS.analysers.items() if p.descriptor.default])
def test_built_in_analysers(name):
    check_analyser(name)


def test_a_preprocessor_that_fills_gaps_is_caught(monkeypatch):
    def fill(recording, *_):
        return recording.map_traces(lambda x, *_: np.nan_to_num(x))

    faulty = Preprocessor(name="faulty", summary="Fills.", run=fill)
    monkeypatch.setitem(PLUGINS.preprocessors, "faulty", Installed(faulty, "1", __name__))
    with pytest.raises(AssertionError, match="fills a gap"):
        check_preprocessor("faulty")


@pytest.mark.parametrize(
    ("value", "message"),
    [
        (lambda trace, calls=itertools.count(): next(calls), "a second run differs"),  # noqa: B008
        (lambda trace: trace.samples[300], "one second: IndexError"),
        (lambda trace: np.nan, "measures nothing"),
    ],
)
def test_a_faulty_analyser_is_caught(monkeypatch, value, message):
    faulty = Analyser(
        name="faulty",
        summary="Fails.",
        measures=(MeasureSpec("m", "Anything."),),
        per_trace=lambda trace, _: Output([Measure("m", value(trace))]),
    )
    monkeypatch.setitem(PLUGINS.analysers, "faulty", Installed(faulty, "1", __name__))
    with pytest.raises(AssertionError, match=message):
        check_analyser("faulty")


@pytest.mark.parametrize(
    ("recognises", "noted", "message"),
    [
        (lambda head: head.path.suffix == ".trk", "suffix", "under another name"),
        (lambda head: True, "suffix", "prose"),
        (lambda head: head.text.startswith("TRK"), "name", "name is in the metadata"),
    ],
)
def test_a_faulty_reader_is_caught(monkeypatch, tmp_path, recognises, noted, message):
    def read(path, _):
        about = {"units": "deg", "sampling_rate_hz": 10, "metadata": {"Note": getattr(path, noted)}}
        return Source({"left_x": [1, 2, 3]}, **about)

    faulty = Reader(name="faulty", summary="Reads.", recognises=recognises, read=read)
    monkeypatch.setitem(PLUGINS.readers, "faulty", Installed(faulty, "1", __name__))
    (tmp_path / "sample.trk").write_text("TRK\n1\n2\n3\n")
    with pytest.raises(AssertionError, match=message):
        check_reader("faulty", tmp_path / "sample.trk")
