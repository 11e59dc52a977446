"""Test-retest reliability, from runs that repeat within a session."""

import math
from collections.abc import Sequence

import attrs
import numpy as np
from scipy import special

from nystkit.comparison.effects import MIN_PARTICIPANTS, ROUNDING, TAILS, Estimate
from nystkit.errors import NotAssessable


@attrs.frozen
class Reliability:
    """How well one run stands for a participant.

    Parameters
    ----------
    icc
        The share of the variance that lies between participants.
    standard_error
        The spread of one participant's runs, in the measure's unit.
    detectable_change
        The difference between two runs that chance exceeds one time in twenty.
    """

    icc: Estimate
    standard_error: float
    detectable_change: Estimate


def reliability(runs: Sequence[Sequence[float]]) -> Reliability:
    """ICC(1,1) and the smallest detectable change, with 95% intervals.

    The model is one-way, so a drift from run to run counts as error, and participants may have
    different numbers of runs.

    Parameters
    ----------
    runs
        For each participant, two or more values.
    """
    if len(runs) < MIN_PARTICIPANTS:
        raise NotAssessable(f"fewer than {MIN_PARTICIPANTS} participants have repeated values")
    counts = np.array([len(values) for values in runs])
    means = np.array([np.mean(values) for values in runs])
    values = np.concatenate(runs)
    df_between, df_within = len(runs) - 1, len(values) - len(runs)
    between = float(counts @ (means - values.mean()) ** 2) / df_between
    within = float(((values - means.repeat(counts)) ** 2).sum()) / df_within
    error = math.sqrt(within)
    if error <= ROUNDING * np.abs(values).max():
        raise NotAssessable("the repeated runs give identical values")

    typical_count = (len(values) - counts @ counts / len(values)) / df_between
    ratios = between / within / np.array([1, *special.fdtri(df_between, df_within, TAILS[::-1])])
    change = float(special.ndtri(TAILS[1])) * math.sqrt(2) * error
    return Reliability(
        Estimate(*((ratios - 1) / (ratios + typical_count - 1)).tolist()),
        error,
        Estimate(
            change, *(change * np.sqrt(df_within / special.chdtri(df_within, TAILS))).tolist()
        ),
    )
