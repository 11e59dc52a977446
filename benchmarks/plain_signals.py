"""Textbook waveforms in closed form, which share no code with the simulator."""

import numpy as np

SLOW_PHASES = {
    "linear": lambda u: u,
    "accelerating": lambda u: u**2,
    "decelerating": lambda u: 1 - (1 - u) ** 2,
}


def sawtooth(phase, shape="linear", quick_share=0.1, *, rounded=False):
    """A jerk of size 1 that beats toward positive, along a line, half a cosine or in a jump."""
    u = phase % 1
    slow = -SLOW_PHASES[shape](np.minimum(u / (1 - quick_share), 1))
    if not quick_share:
        return slow
    quick = (u - 1) / quick_share
    return np.where(
        u < 1 - quick_share, slow, (np.cos(np.pi * quick) - 1) / 2 if rounded else quick
    )


def sine(phase):
    """A sinusoid of size 1, peak to peak."""
    return np.sin(2 * np.pi * phase) / 2


def steps(times_s, onsets_s, sizes, duration_s=0.05):
    """Gaze that moves by each size along half a cosine."""
    gaze = np.zeros(len(times_s))
    for onset_s, size in zip(onsets_s, sizes, strict=True):
        gaze += size * (1 - np.cos(np.pi * ((times_s - onset_s) / duration_s).clip(0, 1))) / 2
    return gaze
