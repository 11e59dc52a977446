"""Speed and accuracy, measured. Run one with ``python -m benchmarks.NAME``."""

import os

# Every figure is for one thread, and these are read when the libraries load.
for _library in ("OMP", "OPENBLAS", "MKL", "NUMBA"):
    os.environ[f"{_library}_NUM_THREADS"] = "1"
os.environ["POLARS_MAX_THREADS"] = "1"
