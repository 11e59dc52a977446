"""A methods paragraph for a paper, from the record of what ran."""

from collections.abc import Mapping

from nystkit.provenance import Step
from nystkit.report import wording
from nystkit.results import Results
from nystkit.versions import __version__

_OWN_VERSION = f"nystkit {__version__}"


def _setting(value: object) -> str:
    if value is None:
        return "automatic"
    if isinstance(value, bool):
        return str(value).lower()
    if isinstance(value, Mapping):
        return "{" + ", ".join(f"{key} = {_setting(v)}" for key, v in value.items()) + "}"
    if isinstance(value, list | tuple):
        return "[" + ", ".join(map(_setting, value)) + "]"
    return str(value).removesuffix(".0") if isinstance(value, float) else str(value)


def _mention(step: Step, references: list[str]) -> str:
    """A step's name, with its version, parameters and citation."""
    details = [] if step.version == _OWN_VERSION else [step.version]
    details += [f"{name} = {_setting(value)}" for name, value in step.parameters.items()]
    text = f"“{step.name}”" + (f" ({', '.join(details)})" if details else "")
    if not step.citation:
        return text
    if step.citation not in references:
        references.append(step.citation)
    return f"{text} [{references.index(step.citation) + 1}]"


def _explained(opening: str, step: Step) -> str:
    summary = step.summary.rstrip(".")
    # An abbreviation or a name such as CSC-PCT keeps its capitals.
    if summary[1:2].islower() or summary[1:2] == " ":
        summary = summary[0].lower() + summary[1:]
    return f"{opening}: {summary}." if summary else f"{opening}."


def _recording_sentences(results: Results) -> list[str]:
    recording = results.recording
    axes = [wording.AXIS_NAMES[axis] for axis in dict.fromkeys(a for _, a in recording.traces)]
    eyes = wording.eyes_name(recording.eyes)
    tracker = wording.tracker_name(recording.metadata)
    units = "in degrees" if recording.units == "deg" else f"uncalibrated, in {recording.units}"
    sentences = [
        f"The {wording.listing(axes)} position of {eyes if eyes == 'both eyes' else 'the ' + eyes} "
        f"was recorded for {wording.duration(recording.duration_s)} at "
        f"{recording.sampling_rate_hz:g} Hz ({'; '.join(filter(None, (tracker, units)))}) "
        f"and analysed with {_OWN_VERSION}."
    ]
    if exclusions := [event for event in recording.events if event.kind == "exclusion"]:
        sentences.append(f"A reviewer excluded {wording.counted(len(exclusions), 'span')}.")
    return sentences


def methods(results: Results) -> tuple[str, list[str]]:
    """The paragraph, and the references that it cites by number."""
    sentences = _recording_sentences(results)
    references: list[str] = []
    told: list[Step] = []
    for step in results.recording.history:
        sentences.append(f"The samples came through {_mention(step, references)}.")
    for result in results.by_analyser.values():
        names = [step.name for step in result.chain]
        shared = names.index("segmentation") + 1 if "segmentation" in names else 0
        for step in result.chain[:shared]:
            if step not in told:
                told.append(step)
                opening = f"All traces went through {_mention(step, references)}"
                sentences.append(_explained(opening, step))
        opening = f"The analyser {_mention(result.step, references)} was run"
        if own := [_mention(step, references) for step in result.chain[shared:]]:
            opening += f" after {', then '.join(own)}"
        sentences.append(_explained(opening, result.step))
    sentences.append(
        "Positive values are rightward and upward from the participant's side, amplitudes are "
        "peak to peak, and intervals are 95% intervals."
    )
    return " ".join(sentences), references
