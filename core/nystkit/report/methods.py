"""A methods paragraph for a paper, from the record of what ran."""

import re
from collections.abc import Mapping

from nystkit.provenance import Step
from nystkit.report import wording
from nystkit.results import Results
from nystkit.versions import __version__

_OWN_VERSION = f"nystkit {__version__}"
_STARTS_WITH_VERB = re.compile(r"[A-Za-z]+[^isu\W]s (?!(and|at|by|for|from|in|of|or|per|with)\b)")
"""Tells a summary such as "Finds cycles" from one such as "The spectrum" or "Cycles of drift"."""


def _setting(value: object) -> str:
    if value is None:
        return "unset"
    if isinstance(value, bool):
        return str(value).lower()
    if isinstance(value, Mapping):
        return "{" + ", ".join(f"{key} = {_setting(v)}" for key, v in value.items()) + "}"
    if isinstance(value, list | tuple):
        return "[" + ", ".join(map(_setting, value)) + "]"
    return str(value).removesuffix(".0") if isinstance(value, float) else str(value)


def _mention(step: Step, kind: str, references: list[str]) -> str:
    """A step's name, with its version, parameters and citation."""
    details = [] if step.version == _OWN_VERSION else [step.version]
    details += [f"{name} = {_setting(v)}" for name, v in step.parameters.items() if v is not None]
    text = f"the “{step.name}” {kind}" + (f" ({', '.join(details)})" if details else "")
    if not step.citation:
        return text
    if step.citation not in references:
        references.append(step.citation)
    return f"{text} [{references.index(step.citation) + 1}]"


def _sentence(step: Step, kind: str, references: list[str]) -> str:
    summary = step.summary.rstrip(".")
    # An abbreviation such as CSC-PCT keeps its capitals.
    if not summary[1:2].isupper():
        summary = summary[:1].lower() + summary[1:]
    if not _STARTS_WITH_VERB.match(summary):
        summary = f"reports {summary}" if summary else "was run"
    return f"{wording.capitalised(_mention(step, kind, references))} {summary}."


def _shared_and_own(chain: tuple[Step, ...]) -> tuple[tuple[Step, ...], tuple[Step, ...]]:
    """The steps up to the segmentation, which every analyser shares, and those after it."""
    names = [step.name for step in chain]
    shared = names.index("segmentation") + 1 if "segmentation" in names else 0
    return chain[:shared], chain[shared:]


def _recording_sentences(results: Results) -> list[str]:
    recording = results.recording
    axes = [wording.AXIS_NAMES[axis] for axis in dict.fromkeys(a for _, a in recording.traces)]
    eyes = wording.eyes_name(recording.eyes)
    tracker = wording.tracker_name(recording.metadata)
    units = "in degrees" if recording.units == "deg" else f"uncalibrated, in {recording.units}"
    setup = "; ".join(filter(None, (tracker, units)))
    sentences = [
        f"The {wording.listing(axes)} position of {eyes if eyes == 'both eyes' else 'the ' + eyes} "
        f"was recorded for {wording.duration(recording.duration_s)} at "
        f"{round(recording.sampling_rate_hz, 2):g} Hz ({setup}) "
        f"and analysed with {_OWN_VERSION}."
    ]
    if exclusions := [event for event in recording.events if event.kind == "exclusion"]:
        sentences.append(f"A reviewer excluded {wording.counted(len(exclusions), 'span')}.")
    return sentences


def methods(results: Results) -> tuple[str, list[str]]:
    """The paragraph, and the references that it cites by number."""
    sentences = _recording_sentences(results)
    references: list[str] = []
    if history := [_mention(step, "step", references) for step in results.recording.history]:
        sentences.append(f"The samples were loaded by {', then '.join(history)}.")
    ran = wording.in_page_order(results.by_analyser.values())
    shared = [step for result in ran for step in _shared_and_own(result.chain)[0]]
    sentences += dict.fromkeys(_sentence(step, "step", references) for step in shared)
    sentences += [_sentence(result.step, "analyser", references) for result in ran]
    users: dict[str, list[str]] = {}
    for result in ran:
        if own := [_mention(s, "step", references) for s in _shared_and_own(result.chain)[1]]:
            users.setdefault(", then ".join(own), []).append(f"“{result.step.name}”")
    for chain, names in users.items():
        sentences.append(f"For {wording.listing(names)}, traces first went through {chain}.")
    sentences.append(
        "Positive values are rightward and upward from the participant's side, amplitudes are "
        "peak to peak, and intervals are 95% intervals."
    )
    return " ".join(sentences), references
