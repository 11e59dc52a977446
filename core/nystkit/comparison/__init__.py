"""Comparisons of a run's results between groups, sites or sessions."""

from nystkit.comparison.comparing import Comparison, compare

__all__ = ["Comparison", "compare"]
