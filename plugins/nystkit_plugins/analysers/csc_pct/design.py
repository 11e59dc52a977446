"""The unknowns of one refit, and the equation that each sample gives them."""

import attrs
import numpy as np

from nystkit import Floats
from nystkit.signal.kernel import kernel
from nystkit_plugins.analysers.csc_pct.least_squares import Rows
from nystkit_plugins.analysers.csc_pct.trains import KNOTS, SHAPE_SIZE, Indices, Trains

ENTRIES = 12
"""Of a sample's row: four of the spline, its piece, two times, two levels, two of the shape, and
the sample less the nystagmus."""
TREND_ENTRIES = 5


@attrs.frozen(eq=False)
class Columns:
    """The column of each unknown.

    Times, levels and shapes are changes from the present trains. The rest are whole values.

    Parameters
    ----------
    times, levels
        One for each turning point.
    spline, pieces
        The trend is a cubic spline plus a constant for each piece between two breaks.
    shapes, durations, swings
        For each waveform, with shapes (k, SHAPE_SIZE), (k, 2) and (k,).
    """

    times: Indices
    levels: Indices
    spline: Indices
    pieces: Indices
    shapes: Indices
    durations: Indices
    swings: Indices

    @property
    def local(self) -> int:
        """The number of unknowns that belong to one place in time."""
        return int(self.shapes[0, 0])

    @property
    def target(self) -> int:
        """The column after the last unknown."""
        return int(self.swings[-1]) + 1


def number_columns(trains: Trains, breaks: Floats, length: int, spacing: float) -> Columns:
    """Sort the local unknowns by time, which keeps the normal matrix narrow."""
    knots = (np.arange(int(length / spacing) + 4) - 1) * spacing
    # A piece comes at its end: it then makes one long row of the matrix, and no long column.
    places = [trains.times, trains.times, knots, np.append(breaks, length)]
    rank = np.argsort(np.argsort(np.concatenate(places), kind="stable"))
    times, levels, spline, pieces = np.split(rank, np.cumsum([len(p) for p in places[:-1]]))
    shapes, durations, swings = (len(rank) + c for c in shared_columns(len(trains.waveforms)))
    return Columns(times, levels, spline, pieces, shapes, durations, swings)


def shared_columns(count: int) -> tuple[Indices, Indices, Indices]:
    """The order of the shapes, durations and swings of `count` waveforms, among themselves."""
    shapes = np.arange(count * SHAPE_SIZE).reshape(count, -1)
    durations = shapes.size + np.arange(2 * count).reshape(count, 2)
    return shapes, durations, shapes.size + durations.size + np.arange(count)


def sample_rows(
    x: Floats, weights: Floats, trains: Trains, breaks: Floats, spacing: float, columns: Columns
) -> Rows:
    """One row for each sample of positive weight, linear in the changes of the trains."""
    used = np.flatnonzero(weights > 0)
    rows = Rows(np.empty((len(used), ENTRIES), np.int64), np.zeros((len(used), ENTRIES)))
    first_shape = columns.shapes[trains.kinds, 0] + trains.sides * KNOTS[0]
    intervals = (np.array(KNOTS)[trains.sides] - 1) * trains.joined
    _fill(
        rows.columns,
        rows.values,
        np.array([used, x[used], np.sqrt(weights[used])]),
        columns.pieces[np.searchsorted(breaks, used, "right")],
        columns.spline,
        float(spacing),
        np.array([trains.times, trains.levels]),
        np.array([columns.times, columns.levels, first_shape, intervals]),
        np.concatenate([waveform.shape for waveform in trains.waveforms]),
        columns.local,
        columns.target,
    )
    return rows


@kernel
def _fill(
    columns: Indices,
    values: Floats,
    samples: Floats,
    pieces: Indices,
    spline: Indices,
    spacing: float,
    points: Floats,
    point_columns: Indices,
    shapes: Floats,
    local: int,
    target: int,
) -> None:
    point = -1
    for row in range(samples.shape[1]):
        time, rest, weight = samples[0, row], samples[1, row], samples[2, row]
        knot = int(time / spacing)
        u = time / spacing - knot
        v = 1 - u
        values[row, 0] = weight * v * v * v / 6
        values[row, 1] = weight * (2 / 3 - u * u * (1 - u / 2))
        values[row, 2] = weight * (2 / 3 - v * v * (1 - v / 2))
        values[row, 3] = weight * u * u * u / 6
        values[row, 4] = weight
        for entry in range(4):
            columns[row, entry] = spline[knot + entry]
        for entry in range(4, ENTRIES):
            columns[row, entry] = pieces[row]

        while point + 1 < points.shape[1] and points[0, point + 1] <= time:
            point += 1
        if point >= 0 and point_columns[3, point] > 0:
            intervals = point_columns[3, point]
            duration = points[0, point + 1] - points[0, point]
            rise = points[1, point + 1] - points[1, point]
            u = (time - points[0, point]) / duration
            knot = min(int(u * intervals), intervals - 1)
            v = u * intervals - knot
            column = point_columns[2, point] + knot
            change = shapes[column - local + 1] - shapes[column - local]
            done = shapes[column - local] + v * change
            velocity = rise * change * intervals / duration
            rest -= points[1, point] + rise * done
            for end in range(2):
                columns[row, 5 + end] = point_columns[0, point + end]
                columns[row, 7 + end] = point_columns[1, point + end]
                columns[row, 9 + end] = column + end
                values[row, 5 + end] = -weight * velocity * (u if end else 1 - u)
                values[row, 7 + end] = weight * (done if end else 1 - done)
                values[row, 9 + end] = weight * rise * (v if end else 1 - v)
        columns[row, ENTRIES - 1] = target
        values[row, ENTRIES - 1] = weight * rest
