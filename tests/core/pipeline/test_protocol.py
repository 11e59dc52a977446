import pytest
import tomli_w
from hypothesis import given
from hypothesis import strategies as st

from nystkit import UsageError, load_protocol
from nystkit.pipeline.protocol import make_plan


def load(folder, text):
    (folder / "protocol.toml").write_text(text, encoding="utf-8")
    return load_protocol(folder / "protocol.toml")


def test_a_protocol_sets_steps_and_parameters(tmp_path):
    plan = make_plan(
        load(
            tmp_path,
            "cleaning = []\n[segmentation]\nmax_frequency_hz = 9\n"
            '[analysers.fourier]\npreprocess = [{ step = "lowpass", cutoff_hz = 30 }]',
        )
    )
    assert list(plan.analysers) == ["fourier"]
    segmentation, lowpass = plan.steps_before("fourier")
    assert segmentation.parameters["max_frequency_hz"] == 9
    assert lowpass.parameters["cutoff_hz"] == 30


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("[analyser.fourier]", "Did you mean 'analysers'"),
        ("[analysers.furier]", "Did you mean 'fourier'"),
        ('cleaning = [{ step = "lowpas" }]', "Did you mean 'lowpass'"),
        ('cleaning = [{ step = "lowpass", cutof_hz = 3 }]', "Did you mean 'cutoff_hz'"),
        ('cleaning = [{ step = "lowpass", cutoff_hz = "3,5" }]', "expected a number, got '3,5'"),
        ('cleaning = [{ step = "lowpass", cutoff_hz = true }]', "expected a number"),
        ('cleaning = [{ step = "lowpass", cutoff_hz = nan }]', "expected a number"),
        ('cleaning = [{ step = "lowpass", cutoff_hz = -1 }]', "must be >"),
        ('cleaning = ["blinks"]', "cleaning"),
        ('analysers = ["fourier"]', "analysers: expected a mapping"),
        ('[analysers.fourier]\npreprocess = "detrend"', "not a list of named steps"),
        ("format_version = 2", "Upgrade nystkit"),
        ("x = ", "not valid TOML"),
    ],
)
def test_a_mistake_is_refused_with_its_remedy(tmp_path, text, message):
    with pytest.raises(UsageError, match=f"protocol.toml: .*{message}"):
        load(tmp_path, text)


words = st.sampled_from(
    ["analysers", "cleaning", "segmentation", "step", "preprocess", "fourier", "lowpass", "x"]
)
values = st.recursive(
    words | st.integers(-1, 3) | st.floats() | st.booleans() | st.dates(),
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(words, inner, max_size=2),
)


@given(st.dictionaries(words, values, max_size=2))
def test_any_toml_gives_a_plan_or_a_clear_error(tmp_path_factory, document):
    try:
        assert make_plan(load(tmp_path_factory.getbasetemp(), tomli_w.dumps(document))).analysers
    except UsageError as error:
        assert error.file.name == "protocol.toml"
