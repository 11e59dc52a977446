"""Small data sets for the tests of sharing."""

import gzip
import zipfile

import attrs
import numpy as np
import pytest

from nystkit import Entities, Recording
from nystkit.bids import write_recording
from nystkit.sharing import share


@attrs.frozen
class Site:
    """A site's data set, key and bundles, in one folder."""

    folder: object
    name: str

    @property
    def root(self):
        return self.folder / "raw"

    @property
    def key(self):
        return self.folder / "site.key"

    def add(self, subject, session=None, *, seed=0, acq_time=None, labels=None, **fields):
        x = np.random.default_rng(seed).normal(size=50).round(3)
        recording = attrs.evolve(Recording(100, "deg", {"left_x": x}), **fields)
        entities = Entities(subject, session, **labels or {})
        return write_recording(recording, self.root, entities, overwrite=True, acq_time=acq_time)

    def write(self, name, text):
        """Write a file of the data set. A bar stands for a tab."""
        file = self.root / name
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_text(text.replace("|", "\t"), encoding="utf-8")

    def share(self, bundle="bundle.zip", **options):
        return share(self.root, self.folder / bundle, site=self.name, key=self.key, **options)

    def bundle(self, name="bundle.zip", **options):
        self.share(name, **options)
        return self.folder / name

    def unpacked(self, **options):
        """The data set in a new bundle."""
        with zipfile.ZipFile(self.bundle(**options)) as archive:
            archive.extractall(self.folder / "unpacked")
        return self.folder / "unpacked" / "data"


@pytest.fixture
def site(tmp_path):
    return Site(tmp_path / "nörth site", "North")


@pytest.fixture
def other_site(tmp_path):
    return Site(tmp_path / "south", "Süd Hosp.")


@pytest.fixture(scope="session")
def all_bytes():
    """A bundle's own bytes, followed by those of each file and of each gzip in it."""

    def read(bundle):
        with zipfile.ZipFile(bundle) as archive:
            files = {name: archive.read(name) for name in archive.namelist()}
        inner = [
            gzip.decompress(content) for name, content in files.items() if name.endswith(".gz")
        ]
        return b"\n".join([bundle.read_bytes(), *files.values(), *inner])

    return read
