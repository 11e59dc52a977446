"""Finds blinks and artefacts in one eye's positions, in any unit."""

from nystkit.signal.blinks.find import Artefacts, classify_artefacts, find_artefacts

__all__ = ["Artefacts", "classify_artefacts", "find_artefacts"]
