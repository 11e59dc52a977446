import json
import shutil

import attrs
import numpy as np
import polars as pl
import pytest
from scipy import stats

import nystkit
from nystkit import Entities, InputError, UsageError
from nystkit.bids import validate, write_recording
from nystkit.comparison import compare, comparing
from nystkit.plugin import MeasureSpec
from nystkit.results import MEASURE_SCHEMA
from nystkit.runner import Group
from nystkit.simulation import Oscillation, Tracker, simulate
from nystkit.storage.tsv import read_tsv

SPECS = (
    MeasureSpec("nystagmus", "", labels=("present", "absent")),
    MeasureSpec("frequency", "", "Hz", headline=True),
    MeasureSpec("amplitude", "", "deg", zero_without_nystagmus=True),
    MeasureSpec("velocity", "", "deg/s", signed=True),
    MeasureSpec("noise", "", "deg", comparable=False),
)


@attrs.define
class Study:
    """Results that are stated, not measured."""

    folder: object
    rows: list = attrs.field(factory=list)

    def add(self, subject, session=None, *, eye="left", axis="x", labels=None, **measures):
        (self.folder / Entities(str(subject), session).folder).mkdir(parents=True, exist_ok=True)
        for measure, value in measures.items():
            self.rows.append(
                {"participant_id": f"sub-{subject}", "session": session, "task": "fixation"}
                | {"eye": eye, "axis": axis, "analyser": "clinical", "measure": measure}
                | {"label" if isinstance(value, str) else "value": value}
                | {"status": "not_assessable" if value is None else "ok", **(labels or {})}
            )

    def groups(self, *names):
        lines = ["participant_id\tgroup", *(f"sub-{i}\t{name}" for i, name in enumerate(names))]
        (self.folder / "participants.tsv").write_text("\n".join(lines))

    def compare(self, by, **options):
        return compare(self.folder / "out", by, **options)

    def effect(self, by, measure, **options):
        return self.compare(by, **options).effects.row(
            by_predicate=pl.col("measure") == measure, named=True
        )


@pytest.fixture
def study(tmp_path, monkeypatch):
    study = Study(tmp_path)

    def read_group(_):
        measures = pl.DataFrame(study.rows, schema=MEASURE_SCHEMA)
        return Group(measures, {"clinical": SPECS}, {"clinical": {"a": ["x"]}}, tmp_path)

    monkeypatch.setattr(comparing, "read_group", read_group)
    monkeypatch.setattr(comparing, "require_current", lambda *_: [])
    return study


def test_the_participant_is_the_unit(study):
    rng, means = np.random.default_rng(0), []
    for subject in range(8):
        values = rng.normal(4 + subject % 2, 1, (2, subject + 1))
        means.append(values.mean())
        for (eye, run), value in np.ndenumerate(values):
            eye, labels = ("left", "right")[eye], {"run": str(run)}
            study.add(subject, eye=eye, labels=labels, frequency=value, noise=value)
    study.add(8, frequency=None)
    study.groups("Control", "albinism", "control ", "Albinism", *["control", "albinism"] * 3)
    (row,) = study.compare("Group").effects.to_dicts()
    assert (row["reference"], row["paired"], row["n_level"]) == ("control", False, 4)
    assert row["n_left_out"] == 1
    expected = stats.ttest_ind(means[1::2], means[::2], equal_var=False)
    assert row["p_value"] == pytest.approx(expected.pvalue)


def test_sessions_are_paired_on_the_same_eyes_and_signs_do_not_cancel(study):
    for subject, speed in enumerate([10, -20, 30, -20]):
        study.add(subject, "pre", velocity=speed)
        study.add(subject, "pre", eye="right", velocity=99.0)
        study.add(subject, "post", velocity=0.75 * speed)
    study.add(9, "pre", velocity=500.0)
    row = study.effect("session", "velocity")
    assert (row["reference"], row["n_reference"], row["mean_reference"]) == ("pre", 4, 20)
    assert row["percent_change"] == pytest.approx(-25)


def test_a_cure_counts_as_zero_and_a_still_eye_does_not_count(study):
    still = {"nystagmus": "absent", "amplitude": None, "frequency": None}
    for subject, after in enumerate([3.0, 2.0, 1.0, None]):
        study.add(subject, "pre", nystagmus="present", amplitude=4.0, frequency=3.0)
        beating = {"nystagmus": "present", "amplitude": after, "frequency": after}
        study.add(subject, "post", **beating if after else still)
        for session in ("pre", "post"):
            study.add(subject, session, eye="right", **still | {"amplitude": 0.0})
    rows = {row["measure"]: row for row in study.compare("session").effects.to_dicts()}
    assert [rows["amplitude"][c] for c in ("n_level", "mean_reference", "mean_level")] == [
        4,
        4,
        1.5,
    ]
    assert (rows["frequency"]["n_level"], rows["frequency"]["n_left_out"]) == (3, 1)
    assert (rows["nystagmus"]["category"], rows["nystagmus"]["difference"]) == ("present", -0.25)


def test_the_still_eye_of_a_one_eyed_nystagmus_dilutes_no_measure(study):
    for subject in range(4):
        for session, speed in (("pre", 8.0 + subject), ("post", 4.0 + subject / 2)):
            study.add(subject, session, nystagmus="present", velocity=speed)
            study.add(subject, session, eye="right", nystagmus="absent", velocity=1.0)
    row = study.effect("session", "velocity")
    assert (row["mean_reference"], row["percent_change"]) == pytest.approx((9.5, -50))


def test_a_category_that_all_share_is_no_test(study):
    for subject in range(6):
        study.add(subject, nystagmus="present", frequency=3.0 + subject)
    study.groups(*"aaabbb")
    shared, frequency = study.compare("group").effects.to_dicts()
    assert shared["reason"] == "the category applies to every participant"
    assert frequency["p_holm"] == frequency["p_value"]


def test_the_notes_show_an_imbalance_and_who_is_in_no_test(study):
    lines = ["participant_id\tgroup\tsite"]
    for subject, (group, site) in enumerate(zip("aaabbbb", "LLLLPPP", strict=True)):
        study.add(subject, "pre" if subject < 6 else "20240312", frequency=3.0 + subject)
        lines.append(f"sub-{subject}\t{group}\t{site}")
    (study.folder / "participants.tsv").write_text("\n".join(lines))
    missing, make_up = study.compare("group").notes
    assert missing.endswith(": sub-6.")
    assert "in a, L (3); in b, L (1) and P (2)." in make_up


def test_results_that_the_raw_data_have_left_behind_are_refused(tmp_path):
    raw, out = tmp_path / "raw", tmp_path / "out"
    recording = simulate(Oscillation(), Tracker(), duration_s=4, seed=0).recording
    for subject in "12":
        for session in ("pre", "post"):
            write_recording(recording, raw, Entities(subject, session))
    options = {"analysers": ["clinical"], "report": False}
    nystkit.run(raw, out, **options)
    write_recording(recording, raw, Entities("3", "pre"))
    assert "have not been run: sub-3_ses-pre" in compare(out, "session").notes[0]

    rejected = attrs.evolve(recording, review=nystkit.Review("A reviewer", "reject"))
    write_recording(rejected, raw, Entities("1", "pre"), overwrite=True)
    with pytest.raises(InputError, match=r"sub-1_ses-pre.* has been curated"):
        compare(out, "session")
    nystkit.run(raw, out, "participant", **options)
    with pytest.raises(InputError, match=r"measures\.tsv"):
        compare(out, "session")
    nystkit.run(raw, out, **options)
    compare(out, "session")
    shutil.rmtree(raw / "sub-2")
    with pytest.raises(InputError, match=r"sub-2.* has left"):
        compare(out, "session")


def test_axes_and_tasks_are_kept_apart_and_corrected_together(study):
    rng = np.random.default_rng(1)
    for subject, session, axis, task in np.ndindex(5, 2, 2, 2):
        value = rng.normal(3 + 10 * axis + 100 * task + session, 0.3)
        study.add(
            subject, str(session), axis="xy"[axis], labels={"task": "ab"[task]}, frequency=value
        )
    effects = study.compare("session").effects
    assert sorted(effects["mean_reference"]) == pytest.approx([3, 13, 103, 113], abs=0.5)
    assert effects["p_holm"].min() == pytest.approx(4 * effects["p_value"].min())


@pytest.fixture
def trial(study):
    """Both arms start alike. The drug lowers the frequency by 1 Hz, and one patient left early."""
    for subject in range(9):
        study.add(subject, "pre", frequency=5 + subject // 2 / 10)
        if subject < 8:
            study.add(subject, "post", frequency=5 + subject // 2 / 5 - subject % 2)
    study.groups(*["placebo", "drug"] * 4, "placebo")
    return study


def test_groups_are_compared_session_by_session(trial):
    effects = trial.compare("group").effects
    assert dict(effects.select("session", "difference").rows()) == pytest.approx(
        {"pre": -0.05, "post": -1}
    )


def test_change_from_baseline_and_choice_of_recordings(trial):
    row = trial.effect("group", "frequency", baseline="pre", reference="DRUG")
    assert (row["mean_reference"], row["difference"]) == pytest.approx((-0.85, 1))
    assert row["percent_change"] is None
    row = trial.effect("session", "frequency", where={"group": "drug"})
    assert row["difference"] == pytest.approx(-0.85)
    assert len(list((trial.folder / "out").glob("*.html"))) == 2


def test_a_crossover_is_paired_by_its_sessions_column_and_visits_by_date(study):
    for subject in range(4):
        order = ["on", "off"][:: 1 if subject % 2 else -1]
        lines = ["session_id\ttreatment"]
        for day, treatment in zip((f"2024010{subject + 1}", "20240301"), order, strict=True):
            study.add(subject, day, frequency=(subject + 1) * (1 if treatment == "off" else 0.5))
            lines.append(f"ses-{day}\t{treatment}")
        (study.folder / f"sub-{subject}/sub-{subject}_sessions.tsv").write_text("\n".join(lines))
    row = study.effect("treatment", "frequency")
    assert (row["paired"], row["reference"], row["percent_change"]) == (True, "off", -50)
    assert study.effect("visit_number", "frequency")["difference"] == pytest.approx(0.25)
    assert "visit_number" in study.compare("session").notes[0]


def test_tasks_are_compared_in_pairs(study):
    for subject, task in np.ndindex(3, 2):
        study.add(
            subject, labels={"task": ("far", "near")[task]}, frequency=(subject + 1.0) * (2 - task)
        )
    row = study.effect("task", "frequency")
    assert (row["paired"], row["task"], row["percent_change"]) == (True, None, -50)


def test_too_few_participants_give_no_number_and_text_stays_text(study):
    for subject in range(5):
        study.add(subject, frequency=float(subject))
    study.groups("=1+1", "=1+1", *["<img src=x>"] * 3)
    found = study.compare("group")
    (row,) = found.effects.to_dicts()
    assert (row["status"], row["difference"], row["p_holm"]) == ("not_assessable", None, None)
    assert "\t=1+1" not in found.table.read_text()
    assert "<img src=x>" not in found.page.read_text("utf-8")


def test_reliability_counts_each_participant_once(study):
    for subject, session, run in np.ndindex(4, 2, 2):
        value = 10.0 * subject + run * (1 + 50 * session)
        study.add(subject, ("pre", "post")[session], labels={"run": str(run)}, frequency=value)
    (row,) = study.compare("session").reliability.to_dicts()
    assert (row["n_participants"], row["n_runs"]) == (4, 8)
    assert row["sdc"] == pytest.approx(1.96, abs=0.001)


@pytest.mark.parametrize(
    ("by", "options"),
    [
        ("grop", {}),
        ("task", {}),
        ("group", {"reference": "sham"}),
        ("group", {"measures": ["noise"]}),
        ("group", {"measures": ["frequncy"]}),
        ("session", {"baseline": "pre"}),
        ("group", {"where": {"group": "drug"}}),
    ],
)
def test_wrong_calls(trial, by, options):
    with pytest.raises(UsageError):
        trial.compare(by, **options)


def test_real_results_stay_a_valid_derivative_and_mixed_protocols_are_refused(tmp_path, cli):
    raw, out = tmp_path / "raw", tmp_path / "out"
    for subject, session in np.ndindex(3, 2):
        oscillation = Oscillation("pendular", 3 + subject - session)
        simulation = simulate(oscillation, Tracker(200), duration_s=8, seed=2 * subject + session)
        write_recording(simulation.recording, raw, Entities(str(subject), str(session)))
    options = ("--analyser", "clinical", "--no-report")
    assert cli("run", raw, out, *options).exit_code == 0
    assert cli("compare", out, "--by", "session").exit_code == 0
    table = read_tsv(out / "comparisons/by-session.tsv").filter(measure="frequency")
    assert float(table["difference"].item()) == pytest.approx(-1, abs=0.1)
    sidecar = json.loads((out / "comparisons/by-session.json").read_text())
    assert sidecar["NystkitFormatVersion"] == 1
    assert not validate(out).errors

    protocol = tmp_path / "protocol.toml"
    protocol.write_text("format_version = 1\ncleaning = []\n")
    result = cli("run", raw, out, *options, "--protocol", protocol, "--participant-label", "0")
    assert result.exit_code == 0, result.output
    with pytest.raises(InputError, match="different protocols"):
        nystkit.compare(out, "session")


def test_the_built_in_measures_keep_a_cure_and_opposite_beats(tmp_path):
    for subject, session in np.ndindex(4, 2):
        kind = "none" if (subject, session) == (3, 1) else "jerk"
        oscillation = Oscillation(kind, 3, 4 - session, direction=(1, -1)[subject % 2])
        simulation = simulate(oscillation, Tracker(200), duration_s=10, seed=2 * subject + session)
        write_recording(
            simulation.recording, tmp_path / "raw", Entities(str(subject), str(session))
        )
    nystkit.run(tmp_path / "raw", tmp_path / "out", analysers=["clinical"], report=False)
    sizes = ["amplitude", "intensity", "slow_phase_velocity"]
    effects = compare(tmp_path / "out", "session", measures=sizes).effects
    assert effects["n_level"].to_list() == [4] * 3
    # Three of the four fall to 75%, and one to nothing.
    assert effects["percent_change"].to_list() == pytest.approx([-43.75] * 3, abs=4)
