import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from nystkit.figures import Band, Heatmap, Line, Points
from nystkit.report.thinning import peak_indices, thinned


@given(st.integers(1, 5000), st.integers(2, 300), st.integers(0, 2**32 - 1))
def test_thinning_keeps_the_extremes_and_bridges_no_gap(length, max_points, seed):
    rng = np.random.default_rng(seed)
    y = rng.normal(size=length)
    gap = rng.integers(length)
    y[gap] = np.nan
    kept = peak_indices(y, max_points)
    assert (np.diff(kept) > 0).all()
    assert len(kept) <= max_points + 2
    assert gap in kept
    if length > 1:
        assert {np.nanargmin(y), np.nanargmax(y)} <= set(kept)


def test_long_layers_are_bounded_and_keep_their_peak():
    x = np.arange(1_000_000)
    y = 1.0 * (x == 654_321)
    line, sampled = thinned(Line(x, y))
    assert (len(line.x) <= 30_000, line.x[line.y.argmax()], sampled) == (True, 654_321, False)
    band, _ = thinned(Band(x, -y, y))
    assert (len(band.x) <= 6000, band.low.min(), band.high.max()) == (True, -1, 1)
    heatmap, _ = thinned(Heatmap(x[:10_000], x[:100], y.reshape(100, -1)))
    assert heatmap.z.shape == (len(heatmap.y), len(heatmap.x)) == (100, 400)
    assert abs(heatmap.x[heatmap.z[65].argmax()] - 4321) < 25


def test_a_long_loop_keeps_its_shape_and_says_that_it_is_a_sample():
    angle = np.arange(1_000_000) * 0.1
    line, sampled = thinned(Line(np.cos(angle), np.sin(angle)))
    assert sampled
    assert np.nanmax(np.hypot(np.diff(line.x), np.diff(line.y))) < 0.11
    points, sampled = thinned(Points(angle, angle, angle, angle))
    assert sampled
    assert len(points.x) == len(points.low) == 6000
