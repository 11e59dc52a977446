"""Summaries of values that come one to a cycle, with 95% intervals."""

import attrs
import numpy as np
from scipy import special

from nystkit import Floats, Measure

MIN_CYCLES = 2
MAX_CORRELATION = 0.9
IQR_TO_SD = 1 / 1.349
_Z = 1.96


@attrs.frozen
class Estimate:
    """A value and the ends of its 95% interval."""

    value: float
    low: float
    high: float

    def measure(self, name: str, eye: str | None = None, axis: str | None = None) -> Measure:
        """As a row of the results."""
        return Measure(name, self.value, ci=(self.low, self.high), eye=eye, axis=axis)

    def widened(self, error: float) -> "Estimate":
        """With a further, independent standard error."""
        below, above = np.hypot([self.value - self.low, self.high - self.value], _Z * error)
        return Estimate(self.value, self.value - below, self.value + above)

    def inverse(self) -> "Estimate":
        """One over a positive estimate."""
        return Estimate(1 / self.value, 1 / self.high, 1 / self.low if self.low > 0 else np.inf)

    def times(self, other: "Estimate") -> "Estimate":
        """The product of two independent, positive estimates."""
        below = np.hypot(1 - self.low / self.value, 1 - other.low / other.value)
        above = np.hypot(self.high / self.value - 1, other.high / other.value - 1)
        value = self.value * other.value
        return Estimate(value, value * max(1 - below, 0), value * (1 + above))


def _independent_count(values: Floats, median: float) -> float:
    """Cycles that resemble their neighbours tell less than their number suggests."""
    sides = np.sign(values - median)
    correlation = np.clip(sides[1:] @ sides[:-1] / len(sides), 0, MAX_CORRELATION)
    return float(max(len(values) * (1 - correlation) / (1 + correlation), min(len(values), 3)))


def median_of(values: Floats) -> Estimate:
    """The median of two values or more in time order, with an interval from their quantiles."""
    median = float(np.median(values))
    count = _independent_count(values, median)
    reach = _Z / 2 / np.sqrt(count)
    if reach < 0.4:
        low, high = np.quantile(values, [0.5 - reach, 0.5 + reach], method="hazen")
        return Estimate(median, float(low), float(high))
    # Quantiles cannot reach past the data, as the interval of so few values must.
    half = special.stdtrit(len(values) - 1, 0.975) * values.std(ddof=1) * np.sqrt(np.pi / 2 / count)
    return Estimate(median, median - half, median + half)


def variability_of(values: Floats) -> Estimate:
    """The robust SD of positive values over their median."""
    low, median, high = np.quantile(values, [0.25, 0.5, 0.75], method="hazen")
    value = IQR_TO_SD * (high - low) / median
    # An interquartile range of n normal values has a relative standard error of 1.17 / sqrt(n).
    factor = np.exp(_Z * 1.17 / np.sqrt(_independent_count(values, median)))
    return Estimate(value, value / factor, value * factor)
