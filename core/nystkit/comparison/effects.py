"""Differences between two levels, from one value for each participant. Intervals are 95%."""

import math
from typing import NamedTuple

import attrs
import numpy as np
from numpy.typing import NDArray
from scipy import special, stats

from nystkit.errors import NotAssessable
from nystkit.recording import Floats

MIN_PARTICIPANTS = 3
"""In each group, or with both levels. With two, the spread is a single difference."""
TAILS = (0.025, 0.975)
ROUNDING = 1e-9
"""A spread under this share of the values is the rounding of arithmetic, not variation."""
_LARGE_T = 30.0
"""Past this times the root of df, the noncentral t is slow to invert and its limit serves."""


class Estimate(NamedTuple):
    """A number and its interval. An interval without bounds is None."""

    value: float | None = None
    low: float | None = None
    high: float | None = None


@attrs.frozen
class Effect:
    """A level against its reference: in the measure's unit, in per cent, and in spreads."""

    test: str
    p_value: float
    difference: Estimate
    percent_change: Estimate = Estimate()
    standardised: Estimate = Estimate()


def compare_means(reference: Floats, level: Floats, *, paired: bool) -> Effect:
    """The paired t test, or Welch's for two groups, with effect sizes.

    The per cent change is that of the mean, with Fieller's interval; negative values have none.
    The standardised effect is Hedges' g, over the spread of the differences if paired and over
    the root mean variance of the groups if not, with its interval from the noncentral t.

    Raises
    ------
    NotAssessable
        With too few participants, or values that do not vary.
    """
    _require_participants(len(reference), len(level), paired)
    variances = np.array([reference.var(ddof=1), level.var(ddof=1)])
    spread = float((level - reference).std(ddof=1) if paired else np.sqrt(variances.mean()))
    if spread <= ROUNDING * max(np.abs(reference).max(), np.abs(level).max()):
        what = "the change" if paired else "within each group, the value"
        raise NotAssessable(f"{what} is the same in every participant")

    errors = variances / [len(reference), len(level)]
    difference = float(level.mean() - reference.mean())
    if paired:
        error, df = spread / math.sqrt(len(level)), len(level) - 1.0
        covariance = np.cov(reference, level) / len(level)
    else:
        error = math.sqrt(errors.sum())
        df = errors.sum() ** 2 / (errors**2 / [len(reference) - 1, len(level) - 1]).sum()
        covariance = np.diag(errors)
    t, critical = difference / error, float(special.stdtrit(df, TAILS[1]))
    low, high = _noncentrality(t, df) * error / spread
    bias = math.exp(math.lgamma(df / 2) - math.lgamma((df - 1) / 2)) / math.sqrt(df / 2)
    has_scale = min(reference.min(), level.min()) >= 0 and reference.mean() > 0
    return Effect(
        "paired t" if paired else "Welch t",
        float(2 * special.stdtr(df, -abs(t))),
        Estimate(difference, difference - critical * error, difference + critical * error),
        _percent_change(reference.mean(), level.mean(), covariance * critical**2)
        if has_scale
        else Estimate(),
        Estimate(bias * difference / spread, float(low), float(high)),
    )


def compare_shares(
    reference: NDArray[np.bool_], level: NDArray[np.bool_], *, paired: bool
) -> Effect:
    """The difference in the share of participants who fall in a category.

    The test is McNemar's exact one if paired and Fisher's if not. The interval is Newcombe's,
    made from each share's Wilson interval.
    """
    _require_participants(len(reference), len(level), paired)
    if reference.all() and level.all():
        raise NotAssessable("the category applies to every participant")
    if not (reference.any() or level.any()):
        raise NotAssessable("the category applies to no participant")
    (first, first_below, first_above), (second, below, above) = _wilson(reference), _wilson(level)
    correlation = 0.0
    if paired:
        gained, lost = int((level & ~reference).sum()), int((reference & ~level).sum())
        p_value = stats.binomtest(gained, gained + lost).pvalue if gained + lost else 1.0
        if 0 < first < 1 and 0 < second < 1:
            covariance = float((reference & level).mean()) - first * second
            if covariance > 0:  # A continuity correction, or full agreement would seem certain.
                covariance = max(covariance - 0.5 / len(level), 0.0)
            correlation = covariance / math.sqrt(first * (1 - first) * second * (1 - second))
    else:
        counts = [[int(group.sum()), int((~group).sum())] for group in (reference, level)]
        p_value = stats.fisher_exact(np.array(counts)).pvalue

    def margin(a: float, b: float) -> float:
        return math.sqrt(a * a + b * b - 2 * correlation * a * b)

    change = second - first
    return Effect(
        "McNemar exact" if paired else "Fisher exact",
        float(p_value),
        Estimate(change, change - margin(below, first_above), change + margin(above, first_below)),
    )


def holm(p_values: Floats) -> Floats:
    """P values that hold the chance of any false finding, by Holm's step-down method."""
    order = np.argsort(p_values, kind="stable")
    corrected = np.empty_like(p_values)
    corrected[order] = np.maximum.accumulate(p_values[order] * np.arange(len(order), 0, -1))
    return corrected.clip(max=1.0)


def _require_participants(in_reference: int, in_level: int, paired: bool) -> None:
    if min(in_reference, in_level) < MIN_PARTICIPANTS:
        where = "at both levels" if paired else "in one of the groups"
        raise NotAssessable(f"fewer than {MIN_PARTICIPANTS} participants have a value {where}")


def _noncentrality(t: float, df: float) -> Floats:
    if abs(t) > _LARGE_T * math.sqrt(df):
        return np.sort(t * np.sqrt(special.chdtri(df, TAILS) / df))
    return np.sort(special.nctdtrinc(df, TAILS, t))


def _percent_change(reference: float, level: float, scaled_covariance: Floats) -> Estimate:
    """Fieller's interval: the ratios r at which ``level - r * reference`` could be 0."""
    a = reference**2 - scaled_covariance[0, 0]
    b = reference * level - scaled_covariance[0, 1]
    c = level**2 - scaled_covariance[1, 1]
    ratios = [level / reference]
    if a > 0:  # Otherwise the reference's mean could be 0, and the ratio has no bound.
        root = math.sqrt(max(b * b - a * c, 0.0))
        ratios += [max(b - root, 0.0) / a, (b + root) / a]
    return Estimate(*(float(100 * (ratio - 1)) for ratio in ratios))


def _wilson(members: NDArray[np.bool_]) -> tuple[float, float, float]:
    """A share, and how far its interval reaches below and above it."""
    share, count, z = float(members.mean()), len(members), float(special.ndtri(TAILS[1]))
    centre = (share + z * z / (2 * count)) / (1 + z * z / count)
    half = z * math.sqrt(share * (1 - share) * count + z * z / 4) / (count + z * z)
    return share, share - centre + half, centre + half - share
