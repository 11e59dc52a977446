"""Turns the facts and the judgement of each trace into rows."""

from nystkit import Context, Measure, Output, Recording, Trace
from nystkit_plugins.analysers.quality.facts import measure
from nystkit_plugins.analysers.quality.judgement import alternation_obstacle, obstacles, verdict


def analyse_trace(trace: Trace, _: object) -> Output:
    """The quality of one trace. A verdict short of good, and each ``no``, carries its reason."""
    facts = measure(trace)
    label, why = verdict(facts)
    measures = [
        Measure("verdict", label=label, reason=why),
        Measure("usable_share", facts.usable_share),
        Measure("usable_time", facts.usable_s),
        Measure("longest_stretch", facts.longest_s),
        Measure("missing_share", facts.missing_share),
        Measure("saturated_share", facts.saturated_share),
        *(
            Measure(name, label="no" if obstacle else "yes", reason=obstacle)
            for name, obstacle in obstacles(facts).items()
        ),
    ]
    if facts.flat or not facts.usable_s:
        return Output(measures, reason=why or "")
    measures += [
        Measure("noise", facts.noise),
        Measure("velocity_noise", facts.velocity_noise),
        Measure("resolution", facts.resolution),
        Measure("update_rate", facts.update_rate_hz),
    ]
    if trace.segmentation.finding == "present":
        measures.append(Measure("signal_to_noise", facts.signal_to_noise))
    absent = trace.segmentation.finding == "absent"
    return Output(measures, reason="no nystagmus" if absent else trace.segmentation.reason)


def analyse_recording(recording: Recording, _: object, context: Context) -> Output:
    """The real sampling rate, whether it is long enough for alternation, and blink rates."""
    original = context.original
    stated = original.metadata.get("MeasuredSamplingFrequency")
    rate_hz = stated if isinstance(stated, int | float) else original.sampling_rate_hz
    traces = context.result("quality").measures
    short = alternation_obstacle(max(m.value or 0 for m in traces if m.name == "usable_time"))
    measures = [
        Measure("sampling_rate", rate_hz),
        Measure("supports_alternation", label="no" if short else "yes", reason=short),
    ]
    for eye in recording.eyes:
        own = [event for event in recording.events if event.eye in (None, eye)]
        unseen_s = sum(e.duration_s for e in own if e.kind in ("pause", "exclusion", "artefact"))
        if (seen_s := recording.duration_s - unseen_s) > 0:
            blinks = sum(event.kind == "blink" for event in own)
            measures.append(Measure("blink_rate", 60 * blinks / seen_s, eye=eye))
    return Output(measures, reason="the eye was never seen")
