"""Pseudonymised bundles of a site's recordings, and the pooling of bundles into one data set."""

from nystkit.sharing.pooling import Merged, merge
from nystkit.sharing.sending import Shared, share

__all__ = ["Merged", "Shared", "merge", "share"]
