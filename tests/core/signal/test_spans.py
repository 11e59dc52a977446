import numpy as np

from nystkit.signal.spans import SpanSamples


def test_means_and_slopes_equal_those_of_each_span_alone():
    x = np.random.default_rng(0).standard_normal(100)
    inside = SpanSamples.within(np.array([[0.1, 0.3], [0.25, 2], [0.5, 0.5]]), 100, len(x))
    values, parts = x[inside.places], (x[10:30], x[25:])
    np.testing.assert_allclose(inside.means(values), [*map(np.mean, parts), np.nan])
    slopes = [np.polyfit(np.arange(len(part)) / 100, part, 1)[0] for part in parts]
    np.testing.assert_allclose(inside.along(values, inside.times_s), [*slopes, np.nan])
