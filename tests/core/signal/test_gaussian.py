import numpy as np
import pytest
from scipy import ndimage

from nystkit.signal.filters import gaussian


@pytest.mark.parametrize("sd", [0.5, 2.9, 3, 11, 80])
def test_a_step_is_smoothed_as_scipy_does(sd):
    x = np.repeat([0.0, 1.0], 600)
    smooth = gaussian(x, sd)
    np.testing.assert_allclose(smooth, ndimage.gaussian_filter1d(x, sd, mode="nearest"), atol=0.025)
    assert np.diff(smooth).min() > -1e-12
