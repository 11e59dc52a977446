"""Seeded eye-movement recordings that come with their truth."""

from nystkit.simulation.broomhead import BROOMHEAD, Broomhead, broomhead_gaze
from nystkit.simulation.settings import Behaviour, Oscillation
from nystkit.simulation.simulate import Simulation, Truth, simulate
from nystkit.simulation.tracker import CHRONOS, EYEFANT, IRIS_6500, Tracker

__all__ = [
    "BROOMHEAD",
    "CHRONOS",
    "EYEFANT",
    "IRIS_6500",
    "Behaviour",
    "Broomhead",
    "Oscillation",
    "Simulation",
    "Tracker",
    "Truth",
    "broomhead_gaze",
    "simulate",
]
