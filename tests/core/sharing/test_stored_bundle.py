"""A bundle of format version 1 must always open, and a key must always give the same pseudonyms."""

import base64
import hmac

import numpy as np

from nystkit.bids import find_recordings, read_recording
from nystkit.sharing import merge
from nystkit.sharing.key import Key
from nystkit.storage.tsv import read_tsv

# As the specification words it, for a secret of zeros.
_DIGEST = hmac.digest(bytes(32), b'["north", "participant", "01"]', "sha256")
PSEUDONYM = base64.b32encode(_DIGEST)[:10].decode().lower()


def test_pseudonyms_follow_the_specification():
    assert Key(bytes(32), "North").pseudonym("01") == PSEUDONYM


def test_the_stored_bundle_opens_whole(repository, tmp_path):
    merge(repository / "tests/stored/version-1/bundle.zip", tmp_path)
    (stored,) = find_recordings(tmp_path)
    recording = read_recording(stored)
    np.testing.assert_array_equal(recording.trace("left", "x"), [0, 1.5, np.nan, -2])
    assert [event.kind for event in recording.events] == ["exclusion", "blink"]
    assert recording.review.decision == "accept"
    assert read_tsv(tmp_path / "participants.tsv").rows() == [(f"sub-{PSEUDONYM}", "North", "30")]
    sessions = read_tsv(next(tmp_path.glob("sub-*/*_sessions.tsv")))
    assert sessions.rows() == [("ses-pre", "0")]
