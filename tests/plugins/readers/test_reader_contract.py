import numpy as np
import pytest

import nystkit
from benchmarks.tracker_files import WRITERS, movement, write_all
from nystkit.testing import check_reader


@pytest.mark.parametrize("reader", WRITERS)
def test_each_reader_keeps_the_contract(tmp_path, reader):
    ((_, file, profile),) = write_all(tmp_path, 1, [reader])
    # Nothing in a digitiser's file shows an IRIS 6500, so it cannot be chosen by content.
    if reader == "iris6500":
        recording = nystkit.read(file, profile=profile)
    else:
        recording = check_reader(reader, file, profile=profile)
    assert (recording.history[0].name, recording.sampling_rate_hz) == (reader, 1000)
    x = recording.trace(*recording.traces[0])
    assert np.corrcoef(x, movement(1)["left_x"])[0, 1] > 0.99
