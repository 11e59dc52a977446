"""A reviewer's verdict and exclusions: the file that holds them, and storing it in a data set."""

from nystkit.curation.file import Curation, Exclusion, read_curation
from nystkit.curation.storing import Curated, curate, undo_curation

__all__ = ["Curated", "Curation", "Exclusion", "curate", "read_curation", "undo_curation"]
