"""The hashes that decide whether a stored result still holds."""

import functools
import hashlib
import json
import sys
from pathlib import Path

from nystkit.bids import StoredRecording
from nystkit.pipeline.protocol import Plan


def digest(value: object) -> str:
    """The SHA-256 of a JSON value."""
    return hashlib.sha256(json.dumps(value, sort_keys=True).encode()).hexdigest()


def file_digest(file: Path) -> str | None:
    """The SHA-256 of a file, or None if it cannot be read."""
    try:
        with file.open("rb") as stream:
            return hashlib.file_digest(stream, "sha256").hexdigest()
    except OSError:
        return None


def input_digests(stored: StoredRecording) -> dict[str, str | None]:
    """The hash of each file that a recording is read from: samples, sidecars and curation."""
    return {f.relative_to(stored.root).as_posix(): file_digest(f) for f in stored.inputs}


def methods(plan: Plan) -> dict[str, str]:
    """For each analyser, a hash of every step, parameter and version behind its result.

    It covers the source too, so that a plugin under development is not served its old results.
    """
    found: dict[str, str] = {}
    for name, analyser in plan.analysers.items():
        steps = (*plan.steps_before(name), analyser.step)
        links = (*plan.cleaning, *plan.chains[name])
        modules = ["nystkit", analyser.plugin.module, *(link.plugin.module for link in links)]
        found[name] = digest(
            [
                [(step.name, step.version, step.parameters) for step in steps],
                [_source_digest(module.partition(".")[0]) for module in modules],
                [found[other] for other in analyser.plugin.descriptor.needs.analysers],
            ]
        )
    return found


@functools.cache
def _source_digest(package: str) -> str:
    location = getattr(sys.modules.get(package), "__file__", None)
    if location is None:
        return ""
    top = Path(location)
    files = (
        sorted(top.parent.rglob("*.py"), key=Path.as_posix) if top.name == "__init__.py" else [top]
    )
    return digest([file_digest(file) for file in files])
