import os
import subprocess
import sys

import pytest

SOURCE = """
from nystkit.signal.kernel import kernel

@kernel
def double(x):
    return 2 * x
"""


@pytest.mark.skipif(sys.platform != "linux", reason="sets the user's cache folder as Linux does")
@pytest.mark.parametrize(("cache", "notices"), [("cache", [1, 0]), ("__pycache__/none", [1, 1])])
def test_it_compiles_with_a_notice_where_the_install_folder_cannot_be_written(
    tmp_path, cache, notices
):
    (tmp_path / "nystkit_lab.py").write_text(SOURCE)
    (tmp_path / "__pycache__").touch()  # Unlike permissions, a file in the way also stops root.
    environment = {k: v for k, v in os.environ.items() if k != "NUMBA_CACHE_DIR"}
    for expected in notices:
        done = subprocess.run(
            [sys.executable, "-c", "import nystkit_lab; print(nystkit_lab.double(21))"],
            cwd=tmp_path,
            env=environment | {"XDG_CACHE_HOME": str(tmp_path / cache)},
            capture_output=True,
            text=True,
        )
        assert done.stdout == "42\n", done.stderr
        assert done.stderr.count("compiling") == expected
