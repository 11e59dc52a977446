"""What the simulated eyes do: an oscillation, and the behaviour that it rides on."""

from collections.abc import Callable
from typing import Any, Literal, TypeAlias, get_args

import attrs

from nystkit.errors import UsageError, suggest
from nystkit.simulation.broomhead import BROOMHEAD, Broomhead

Kind: TypeAlias = Literal[
    "jerk",
    "bidirectional_jerk",
    "pendular",
    "quasiperiodic",
    "chaotic",
    "stochastic",
    "broomhead",
    "none",
]
Shape: TypeAlias = Literal["linear", "accelerating", "decelerating"]
Task: TypeAlias = Literal["fixation", "reading", "scanning"]
Validator: TypeAlias = Callable[[Any, "attrs.Attribute[Any]", Any], None]


def one_of(*allowed: object) -> Validator:
    """A validator of a choice, or of a tuple of choices."""

    def check(_: object, field: "attrs.Attribute[Any]", value: object) -> None:
        for item in value if isinstance(value, tuple) else (value,):
            if item not in allowed:
                remedy = suggest(str(item), map(str, allowed))
                raise UsageError(f"{field.name} cannot be {item!r}", remedy)

    return check


def ranged(default: Any, low: float, high: float) -> Any:
    """A field that lies between two bounds, or is None."""

    def check(_: object, field: "attrs.Attribute[Any]", value: float | None) -> None:
        if value is not None and not low <= value <= high:
            raise UsageError(f"{field.name} is {value}", f"Give {low:g} to {high:g}.")

    return attrs.field(default=default, validator=check)


@attrs.frozen
class Oscillation:
    """The nystagmus: ``Oscillation("jerk", 4, 5, shape="accelerating")``.

    Parameters
    ----------
    kind
        ``quasiperiodic`` is two sines of unrelated frequency, ``chaotic`` the Rössler system,
        ``stochastic`` band-limited noise, ``broomhead`` the limit cycle of `model`, and ``none``
        a healthy eye.
    frequency_hz, amplitude_deg
        Of the median cycle, peak to peak. A bidirectional cycle holds one beat each way. The
        Broomhead model sets its own.
    direction
        The sign of the quick phases: +1 beats right or up.
    shape
        Of a jerk's slow phase.
    foveation_share
        The share of each cycle that the eye dwells on the target, almost still.
    foveation_sd_deg
        How far that position varies from cycle to cycle.
    quick_phase_share
        The share of a beat that its quick phase takes. By default it follows the main sequence.
    period_cv, amplitude_cv
        Cycle-to-cycle variation, as SD over mean.
    angle_deg
        The plane: 0 is horizontal, 90 vertical, and anything between oblique.
    left_gain, right_gain
        Each eye's share of the amplitude. Zero makes the nystagmus one-eyed.
    right_lag_cycles
        How far the right eye lags behind the left.
    null_deg, null_width_deg, null_gain
        The horizontal gaze angle of a null zone. The amplitude dips there to `null_gain` times
        its value, along a Gaussian whose full width at half depth is `null_width_deg`.
    alternation_period_s
        For periodic alternation: the time to beat one way, rest, beat the other way and rest.
    model
        The parameters of ``broomhead``; `BROOMHEAD` holds named sets.
    """

    kind: Kind = attrs.field(default="jerk", validator=one_of(*get_args(Kind)))
    frequency_hz: float = ranged(3.5, 0.01, 50)
    amplitude_deg: float = ranged(4.0, 0, 90)
    direction: int = attrs.field(default=1, validator=one_of(1, -1))
    shape: Shape = attrs.field(default="linear", validator=one_of(*get_args(Shape)))
    foveation_share: float = ranged(0.0, 0, 0.8)
    foveation_sd_deg: float = ranged(0.0, 0, 10)
    quick_phase_share: float | None = ranged(None, 0.001, 0.5)
    period_cv: float = ranged(0.05, 0, 1)
    amplitude_cv: float = ranged(0.05, 0, 1)
    angle_deg: float = ranged(0.0, -180, 180)
    left_gain: float = ranged(1.0, 0, 10)
    right_gain: float = ranged(1.0, 0, 10)
    right_lag_cycles: float = ranged(0.0, 0, 1)
    null_deg: float | None = ranged(None, -60, 60)
    null_width_deg: float = ranged(20.0, 1, 200)
    null_gain: float = ranged(0.2, 0, 1)
    alternation_period_s: float | None = ranged(None, 1, 3600)
    model: Broomhead = BROOMHEAD["right_jerk_foveating"]


@attrs.frozen
class Behaviour:
    """Everything besides the nystagmus. ``Behaviour()`` is a perfectly steady gaze.

    Parameters
    ----------
    task
        ``reading`` steps along lines and sweeps back; ``scanning`` looks about a picture.
    drift_deg
        The SD of a slow wander of each axis.
    gaze_shifts_per_min, max_gaze_shift_deg
        Saccades to new, random places.
    microsaccades_per_min, square_wave_jerks_per_min, square_wave_jerk_deg
        The small saccades of fixation, and the median size of the square-wave jerks.
    blinks_per_min, marked_share
        The tracker marks that share of the blinks with a gap and an event. The others are left
        in the positions as lid excursions.
    targets_deg
        The (x, y) of fixation targets, shown in turn for equal times. They are recorded as the
        target channels and as ``target`` events.
    """

    task: Task = attrs.field(default="fixation", validator=one_of(*get_args(Task)))
    drift_deg: float = ranged(0.0, 0, 30)
    gaze_shifts_per_min: float = ranged(0.0, 0, 200)
    max_gaze_shift_deg: float = ranged(15.0, 0.1, 90)
    microsaccades_per_min: float = ranged(0.0, 0, 200)
    square_wave_jerks_per_min: float = ranged(0.0, 0, 100)
    square_wave_jerk_deg: float = ranged(0.8, 0, 30)
    blinks_per_min: float = ranged(0.0, 0, 60)
    marked_share: float = ranged(0.5, 0, 1)
    targets_deg: tuple[tuple[float, float], ...] = ()
