import types

import attrs
import numpy as np
import polars as pl
import pytest

from nystkit import Event, Measure, NotAssessable, Output, Protocol, Recording, Review, UsageError
from nystkit.pipeline.analysis import execute
from nystkit.pipeline.protocol import make_plan
from nystkit.plugin import Analyser, MeasureSpec, Needs, Preprocessor, hookimpl
from nystkit.plugin.registry import Registry

RAMP = np.arange(100.0)
SPECS = (MeasureSpec("mean", "The mean.", "deg"), MeasureSpec("count", "Valid samples."))


def mean(trace, parameters):
    valid = trace.samples[~np.isnan(trace.samples)]
    return Output([Measure("mean", valid.mean()), Measure("count", len(valid))])


def analyser(name="mean", **changes):
    return Analyser(**{"name": name, "summary": "", "measures": SPECS, "per_trace": mean} | changes)


def recording(units="deg", right_x=-RAMP):
    return Recording.from_arrays(sampling_rate_hz=10, units=units, left_x=RAMP, right_x=right_x)


def run(analysers, given=None, preprocessors=(), chosen=None):
    registry = Registry()
    registry.register(
        types.SimpleNamespace(
            NYSTKIT_API_VERSION=1,
            nystkit_analysers=hookimpl(lambda: analysers),
            nystkit_preprocessors=hookimpl(lambda: preprocessors),
        )
    )
    return execute(make_plan(Protocol(cleaning=()), chosen, registry), given or recording())


def rows(results, *columns):
    return results.measures.select(columns).rows()


def test_each_trace_gets_each_measure():
    assert rows(run([analyser()]), "eye", "axis", "measure", "value", "unit") == [
        ("left", "x", "mean", 49.5, "deg"),
        ("right", "x", "mean", -49.5, "deg"),
        ("left", "x", "count", 100, None),
        ("right", "x", "count", 100, None),
    ]


def test_uncalibrated_data_give_nothing_in_degrees():
    found = set(rows(run([analyser()], recording("V")), "measure", "status", "value"))
    assert found == {("mean", "not_assessable", None), ("count", "ok", 100)}


@pytest.mark.parametrize(
    ("samples", "needs", "reason"),
    [
        (RAMP * np.nan, Needs(), "every sample is missing"),
        (RAMP * 0, Needs(), "flat"),
        (np.where(RAMP < 10, RAMP, np.nan), Needs(min_duration_s=5), "only 1.0 s"),
    ],
)
def test_a_trace_that_cannot_be_measured_gets_the_reason(samples, needs, reason):
    output = run([analyser(needs=needs)], recording(right_x=samples))["mean"]
    assert output.measure("mean", "left").status == "ok"
    assert output.measure("mean", "right").status == "not_assessable"
    assert reason in output.measure("mean", "right").reason


def refuse(*_):
    raise NotAssessable("too dark")


@pytest.mark.parametrize(
    ("code", "status", "reason"),
    [
        (refuse, "not_assessable", "too dark"),
        (lambda *_: Output([Measure("mean", np.nan)]), "not_assessable", "no finite value"),
        (lambda *_: Output(reason="left out"), "not_assessable", "left out"),
        (lambda *_: 1 / 0, "failed", "ZeroDivisionError"),
        (lambda *_: exit(3), "failed", "SystemExit"),
        (lambda *_: None, "failed", "not an Output"),
        (lambda *_: Output([Measure("other", 1)]), "failed", "undeclared measure 'other'"),
        (lambda *_: Output(tables={"../x": pl.DataFrame()}), "failed", "letters and digits"),
        (lambda t, _: t.context.result("mean"), "failed", "without being declared"),
        ("no_such_module:run", "failed", "no_such_module"),
    ],
)
def test_a_plugin_that_gives_no_number_costs_only_its_own_rows(code, status, reason):
    results = run([analyser(), analyser("other", per_trace=code)])
    assert {m.status for m in results["mean"].measures} == {"ok"}
    assert {(m.status, m.value) for m in results["other"].measures} == {(status, None)}
    assert reason in results["other"].measure("mean").reason


def test_a_failure_after_the_traces_shows():
    results = run([analyser(per_recording=lambda *_: 1 / 0)])
    assert "ZeroDivisionError" in results.by_analyser["mean"].errors[0]


def test_what_an_analyser_needs_runs_first():
    def gap(recording, parameters, context):
        left, right = (context.result("mean").measure("mean", e).value for e in recording.eyes)
        return Output([Measure("gap", left - right, eye="both", axis="x")])

    needy = analyser(
        "gap",
        measures=(MeasureSpec("gap", "", scope="binocular"),),
        per_trace=None,
        per_recording=gap,
        needs=Needs(analysers=("mean",)),
    )
    assert run([needy, analyser()], chosen=["gap"])["gap"].measure("gap", "both").value == 99


def test_analysers_that_need_each_other_are_refused():
    with pytest.raises(UsageError, match="circle"):
        run([analyser(a, needs=Needs(analysers=(b,))) for a, b in ("ab", "ba")])


def test_chains_that_start_alike_share_the_work():
    calls = []

    def double(given, parameters, context):
        calls.append(given)
        return given.map_traces(lambda x, *_: 2 * x)

    step = {"step": "double"}
    results = run(
        [analyser("once", preprocess=(step,)), analyser("twice", preprocess=(step, step))],
        preprocessors=[Preprocessor(name="double", summary="", run=double)],
    )
    assert [results[n].measure("mean", "left").value for n in ("once", "twice")] == [99, 198]
    assert len(calls) == 2
    assert [s.name for s in results.by_analyser["once"].chain] == ["segmentation", "double"]


def test_curation_is_honoured():
    excluded = recording().with_events([Event(0, 4, "exclusion")])
    assert run([analyser()], excluded)["mean"].measure("count").value == 60
    rejected = attrs.evolve(excluded, review=Review("a reviewer", "reject"))
    assert set(rows(run([analyser()], rejected), "status", "value")) == {("not_assessable", None)}
