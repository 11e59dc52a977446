"""The settings of the analyser and of Algorithm 1."""

from typing import Literal, get_args

import attrs

from nystkit import UsageError
from nystkit.plugin import parameter

Mode = Literal["none", "initial", "joint"]


@attrs.frozen(kw_only=True)
class PublishedParameters:
    """The settings of Algorithm 1. The paper's symbols are in brackets."""

    mode: Mode = parameter(
        "joint", "The trend is left out (none), fitted once (initial) or at each iteration (joint)."
    )
    atoms: int = parameter(1, "The number of atoms (K).", at_least=1, at_most=20)
    atom_length_s: float | None = parameter(
        None, "An atom's length (W). The analyser's default is 1.5 median cycles.", above=0
    )
    sparsity_ratio: float = parameter(
        0.5,
        "The activations' penalty (lambda), as a share of the least that leaves none.",
        above=0,
        at_most=1,
    )
    trend_ratio: float | None = parameter(
        None,
        "The trend's penalty (lambda TV) by the authors' rule: this ratio times the trace's "
        "largest step times its SD. Its effect depends on the units and the rate.",
        above=0,
    )
    trend_weight: float | None = parameter(
        None,
        "The trend's penalty in the trace's units. Given neither, the analyser scales it to the "
        "cycles, and fit_published takes the paper's ratio of 0.05.",
        above=0,
    )
    window: bool = parameter(True, "Fade each atom in and out with a Tukey window.")
    max_iterations: int = parameter(100, "The most iterations to run.", at_least=1)
    tolerance: float = parameter(
        1e-3, "Stop when no activation moves by this share of the largest (epsilon).", at_least=0
    )
    seed: int = parameter(0, "Picks the chunks of signal that the atoms start from.", at_least=0)

    def __attrs_post_init__(self) -> None:
        if self.mode not in get_args(Mode):
            raise UsageError(f"mode is {self.mode!r}", f"Choose from: {', '.join(get_args(Mode))}.")
        if self.trend_ratio is not None and self.trend_weight is not None:
            raise UsageError("trend_ratio and trend_weight are both set", "Remove one of them.")


@attrs.frozen(kw_only=True)
class CscPctParameters:
    """The settings of the ``csc-pct`` analyser. It needs none."""

    published: PublishedParameters | None = parameter(
        None,
        "A table of settings here, even an empty one, runs Algorithm 1 as published in place of "
        "the tuning-free fit. Its amplitudes are shrunk by the penalties.",
    )
