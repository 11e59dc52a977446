"""Runs the official BIDS validator."""

import json
import os
import subprocess
from collections.abc import Iterator, Mapping
from importlib import resources
from pathlib import Path
from typing import Any

from nystkit.bids.validation.findings import Issue
from nystkit.errors import NystkitError


def _command(root: Path) -> list[str]:
    """The package's own launcher is passed over: it lets the validator write and go online."""
    try:
        from deno import find_deno_bin

        runtime = find_deno_bin()
        script = resources.files("bids_validator_deno") / "bids-validator.js"
    except (ImportError, FileNotFoundError) as error:
        raise NystkitError(
            f"the official BIDS validator is not installed beside nystkit ({error})",
            "Install it with: pip install bids-validator-deno",
        ) from error
    permissions = ["--allow-read", "--allow-env", "--allow-sys=osRelease", "--no-prompt"]
    options = ["--format", "json", "--max-rows", "-1", "--recursive"]
    return [runtime, "run", "--no-config", *permissions, str(script), str(root.resolve()), *options]


def _issues(result: Mapping[str, Any], prefix: str = "") -> Iterator[Issue]:
    meanings = result["issues"]["codeMessages"]
    for found in result["issues"]["issues"]:
        if found["severity"] not in ("error", "warning"):
            continue
        detail = found.get("issueMessage", "").partition("Field description:")[0]
        subject = f"({found['subCode']})" if "subCode" in found else ""
        line = f"(line {found['line']})" if "line" in found else ""
        message = " ".join(f"{meanings.get(found['code'], '')} {subject} {detail} {line}".split())
        file = (prefix + found.get("location", "").lstrip("/")).strip("/")
        yield Issue(found["severity"], found["code"], file, message)
    for folder, nested in result.get("derivativesSummary", {}).items():
        yield from _issues(nested, f"{prefix}{folder.strip('/')}/")


def official_issues(root: Path) -> list[Issue]:
    """What the official validator finds, in all rows and in nested derivatives."""
    done = subprocess.run(
        _command(root),
        capture_output=True,
        stdin=subprocess.DEVNULL,
        env=os.environ | {"DENO_NO_UPDATE_CHECK": "1", "NO_COLOR": "1"},
        check=False,
    )
    try:
        result = json.loads(done.stdout)
    except ValueError:
        said = " ".join(done.stderr.decode(errors="replace").split("\n    at ")[0].split())
        message = (
            f"The official validator stopped without a verdict ({said:.300}). "
            "Mend any other error and validate again."
        )
        return [Issue("error", "NYSTKIT_VALIDATOR_STOPPED", "", message)]
    return list(_issues(result))
