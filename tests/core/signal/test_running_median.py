import numpy as np
from hypothesis import example, given
from hypothesis import strategies as st

from nystkit.signal.filters import running_median


@given(st.integers(1, 30), st.integers(0, 50))
@example(1, 1)
@example(7, 7)
def test_it_is_the_median_of_each_mirrored_window_however_short_the_trace(length, half):
    x = np.random.default_rng(length).random(length)
    there_and_back = np.concatenate([x, x[-2:0:-1]])
    windows = np.arange(length)[:, None] + np.arange(-half, half + 1)
    expected = np.median(there_and_back.take(windows, mode="wrap"), axis=1)
    np.testing.assert_array_equal(running_median(x, 2 * half + 1), expected)
