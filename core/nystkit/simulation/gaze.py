"""Where the participant looks: drift and saccades, without the nystagmus."""

import attrs
import numpy as np

from nystkit.recording import Floats
from nystkit.simulation.paths import (
    Curve,
    Path,
    random_onsets_s,
    saccade_duration_s,
    saccadic,
    wander,
)
from nystkit.simulation.settings import Behaviour

DRIFT_STEP_S = 5.0
REACTION_S = (0.18, 0.3)
LINE_WIDTH_DEG = 20.0
LINE_SPACING_DEG = 1.0
LINES_PER_PAGE = 12
REGRESSION_SHARE = 0.12
PICTURE_HALF_SIZE_DEG = (12.0, 9.0)


@attrs.frozen(eq=False)
class Saccades:
    """Onsets in time order, far enough apart not to overlap, and the (x, y) that each reaches."""

    onsets_s: Floats
    places: Floats
    start: Floats = attrs.field(factory=lambda: np.zeros(2))

    @property
    def spans_s(self) -> Floats:
        """The onset and end of each."""
        steps = np.diff(np.vstack([self.start, self.places]), axis=0)
        room_s = 0.9 * np.diff(self.onsets_s, append=np.inf)
        lengths_s = np.minimum(saccade_duration_s(np.hypot(*steps.T)), room_s)
        return np.column_stack([self.onsets_s, self.onsets_s + lengths_s])

    def position(self, times_s: Floats, axis: int) -> Floats:
        """The position on one axis."""
        if not len(self.onsets_s):
            return np.full(len(times_s), self.start[axis])
        places = np.repeat(np.append(self.start[axis], self.places[:, axis]), 2)[1:-1]
        return Path(self.spans_s.ravel(), places, (saccadic,))(times_s)


@attrs.frozen(eq=False)
class Gaze:
    """The independent movements that add up to the line of sight."""

    task: Saccades
    shifts: Saccades
    microsaccades: Saccades
    square_waves: Saccades
    drift: tuple[Curve, Curve]
    drift_deg: float

    def position(self, times_s: Floats, axis: int) -> Floats:
        """The position on one axis: 0 for x, 1 for y."""
        total = self.task.position(times_s, axis)
        for part in (self.shifts, self.microsaccades, self.square_waves):
            total += part.position(times_s, axis)
        return total + self.drift_deg * self.drift[axis](times_s) if self.drift_deg else total


def _fixation_ends_s(rng: np.random.Generator, median_s: float, duration_s: float) -> Floats:
    lengths_s = rng.lognormal(np.log(median_s), 0.4, int(2 * duration_s / median_s) + 10)
    ends_s = np.cumsum(lengths_s.clip(0.1, None))
    return ends_s[ends_s < duration_s]


def _reading(rng: np.random.Generator, duration_s: float) -> Saccades:
    onsets_s = _fixation_ends_s(rng, 0.24, duration_s)
    start = np.array([-LINE_WIDTH_DEG, LINES_PER_PAGE * LINE_SPACING_DEG]) / 2
    x, line, places = 0.0, 0, np.empty((len(onsets_s), 2))
    for place in places:
        x += rng.lognormal(np.log(2.0), 0.35) * (-0.6 if rng.random() < REGRESSION_SHARE else 1)
        if x > LINE_WIDTH_DEG:
            x, line = rng.uniform(0, 1.5), (line + 1) % LINES_PER_PAGE
        place[:] = start + np.array([x, -line * LINE_SPACING_DEG])
    return Saccades(onsets_s, places, start)


def _scanning(rng: np.random.Generator, duration_s: float) -> Saccades:
    onsets_s = _fixation_ends_s(rng, 0.3, duration_s)
    sizes, angles = rng.gamma(2, 2.5, len(onsets_s)), rng.uniform(0, 2 * np.pi, len(onsets_s))
    walk = np.cumsum(sizes[:, None] * np.column_stack([np.cos(angles), np.sin(angles)]), axis=0)
    half = np.array(PICTURE_HALF_SIZE_DEG)
    # The walk is reflected at the picture's edges.
    return Saccades(onsets_s, half - np.abs((walk + half) % (4 * half) - 2 * half))


def _task(behaviour: Behaviour, rng: np.random.Generator, duration_s: float) -> Saccades:
    if behaviour.task != "fixation":
        return (_reading if behaviour.task == "reading" else _scanning)(rng, duration_s)
    targets = np.array(behaviour.targets_deg or [(0, 0)], dtype=np.float64)
    shown_s = duration_s / len(targets)
    reaction_s = np.minimum(rng.uniform(*REACTION_S, len(targets) - 1), shown_s / 2)
    return Saccades(np.arange(1, len(targets)) * shown_s + reaction_s, targets[1:], targets[0])


def _shifts(behaviour: Behaviour, rng: np.random.Generator, duration_s: float) -> Saccades:
    onsets_s = random_onsets_s(rng, behaviour.gaze_shifts_per_min, duration_s, 0.3)
    largest = behaviour.max_gaze_shift_deg
    place, places = np.zeros(2), np.empty((len(onsets_s), 2))
    for reached in places:
        angle = rng.normal(0, 0.5)
        step = rng.uniform(0.15, 1) * largest * np.array([np.cos(angle), np.sin(angle)])
        # Each axis moves toward the centre, which keeps the eye within its range.
        place = reached[:] = place + np.where(place * step > 0, -step, step)
    return Saccades(onsets_s, places * rng.choice([-1, 1]))


def _square_waves(behaviour: Behaviour, rng: np.random.Generator, duration_s: float) -> Saccades:
    away_s = random_onsets_s(rng, behaviour.square_wave_jerks_per_min, duration_s, 0.6)
    back_s = away_s + rng.lognormal(np.log(0.22), 0.3, len(away_s)).clip(0.08, 0.45)
    places = np.zeros((2 * len(away_s), 2))
    sizes = behaviour.square_wave_jerk_deg * rng.lognormal(0, 0.3, len(away_s))
    places[::2, 0] = sizes * rng.choice([-1, 1], len(away_s))
    return Saccades(np.column_stack([away_s, back_s]).ravel(), places)


def make_gaze(behaviour: Behaviour, rng: np.random.Generator, duration_s: float) -> Gaze:
    """Draw a behaviour's movements. Each kind has its own stream, so adding one moves no other."""
    task, shifts, micro, square, drift_x, drift_y = rng.spawn(6)
    micro_s = random_onsets_s(micro, behaviour.microsaccades_per_min, duration_s, 0.15)
    return Gaze(
        _task(behaviour, task, duration_s),
        _shifts(behaviour, shifts, duration_s),
        Saccades(micro_s, micro.normal(0, (0.2, 0.1), (len(micro_s), 2))),
        _square_waves(behaviour, square, duration_s),
        (wander(drift_x, duration_s, DRIFT_STEP_S), wander(drift_y, duration_s, DRIFT_STEP_S)),
        behaviour.drift_deg,
    )
