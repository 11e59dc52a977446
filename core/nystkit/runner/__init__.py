"""Runs a protocol over a BIDS data set, and stores the results as a derivative data set."""

from nystkit.runner.group import Group, read_group
from nystkit.runner.run import RunSummary, run
from nystkit.runner.single import analyse_file
from nystkit.runner.stored_result import read_result

__all__ = ["Group", "RunSummary", "analyse_file", "read_group", "read_result", "run"]
