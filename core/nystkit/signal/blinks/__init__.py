"""Finds blinks and artefacts in one eye's positions, in any unit."""

from nystkit.signal.blinks.find import Artefacts, find_artefacts, classify_artefacts

__all__ = ["Artefacts", "find_artefacts", "classify_artefacts"]
