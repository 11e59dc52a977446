"""The protocol: which steps run, with which parameters. It is checked whole before any work."""

import graphlib
from collections.abc import Iterable, Mapping, Sequence
from os import PathLike
from pathlib import Path
from typing import Any, Generic, TypeVar

import attrs

from nystkit.errors import InputError, UsageError
from nystkit.plugin import Analyser, Preprocessor, parameter
from nystkit.plugin.descriptor import Descriptor
from nystkit.plugin.registry import Installed, Registry, installed_plugins
from nystkit.provenance import Step
from nystkit.segmentation import SegmentationParameters
from nystkit.storage.documents import read_toml
from nystkit.storage.settings import structure
from nystkit.versions import FORMAT_VERSION, __version__, require_readable

D = TypeVar("D", bound=Descriptor)


@attrs.frozen
class Protocol:
    """The content of a protocol file. ``Protocol()`` is the default, which needs no tuning."""

    format_version: int = parameter(FORMAT_VERSION, "The version of the protocol format.")
    description: str = parameter("", "Free text for the people who use the protocol.")
    cleaning: tuple[dict[str, Any], ...] = parameter(
        ({"step": "blinks"},),
        "Preprocessors that run before the segmentation and every analyser: each a table of "
        "`step` and that preprocessor's parameters.",
    )
    segmentation: dict[str, Any] = attrs.field(
        factory=dict, metadata={"description": "Parameters of the shared segmentation."}
    )
    analysers: dict[str, dict[str, Any]] = attrs.field(
        factory=dict,
        metadata={
            "description": "A table of parameters for each analyser to run; `preprocess` replaces "
            "its own chain. With none named, all default analysers run."
        },
    )


@attrs.frozen
class Configured(Generic[D]):
    """A plugin with its parameters checked."""

    plugin: Installed[D]
    parameters: Any

    @property
    def step(self) -> Step:
        """Its entry in a result's provenance."""
        return self.plugin.step(self.parameters)


Chain = tuple[Configured[Preprocessor], ...]


@attrs.frozen
class Plan:
    """A protocol resolved against the installed plugins, with the analysers in running order."""

    cleaning: Chain
    segmentation: SegmentationParameters
    analysers: Mapping[str, Configured[Analyser]]
    chains: Mapping[str, Chain]

    def steps_before(self, analyser: str) -> tuple[Step, ...]:
        """The cleaning, the segmentation and an analyser's own chain."""
        segmentation = Step(
            "segmentation",
            f"nystkit {__version__}",
            attrs.asdict(self.segmentation),
            "Finds cycles, slow and quick phases, foveation periods and gaze shifts.",
        )
        own = (link.step for link in self.chains[analyser])
        return (*(link.step for link in self.cleaning), segmentation, *own)


def load_protocol(file: str | PathLike[str], registry: Registry | None = None) -> Protocol:
    """Read a protocol file and check every name and value in it."""
    path = Path(file)
    try:
        document = read_toml(path)
        require_readable(document.get("format_version", FORMAT_VERSION), path)
        protocol = structure(Protocol, document, "protocol")
        make_plan(protocol, registry=registry)
    except (InputError, UsageError) as error:
        raise UsageError(error.cause, error.remedy, path) from error
    return protocol


def as_protocol(protocol: Protocol | str | PathLike[str] | None) -> Protocol:
    """The protocol that a caller gave as an object, as a file or not at all."""
    if protocol is None:
        return Protocol()
    return protocol if isinstance(protocol, Protocol) else load_protocol(protocol)


def make_plan(
    protocol: Protocol, analysers: Iterable[str] | None = None, registry: Registry | None = None
) -> Plan:
    """Resolve a protocol. `analysers` chooses which run; what they need runs too."""
    registry = registry or installed_plugins()
    defaults = [name for name, found in registry.analysers.items() if found.descriptor.default]
    chosen = [analysers] if isinstance(analysers, str) else list(analysers or ())
    names = _in_running_order(chosen or list(protocol.analysers) or defaults, registry)
    configured, chains = {}, {}
    for name in names:
        plugin, where = registry.analyser(name), f"analysers.{name}"
        table = dict(protocol.analysers.get(name, {}))
        steps = table.pop("preprocess", plugin.descriptor.preprocess)
        chains[name] = _chain(steps, f"{where}.preprocess", registry)
        configured[name] = Configured(plugin, structure(plugin.descriptor.parameters, table, where))
    return Plan(
        _chain(protocol.cleaning, "cleaning", registry),
        structure(SegmentationParameters, protocol.segmentation, "segmentation"),
        configured,
        chains,
    )


def _chain(steps: object, where: str, registry: Registry) -> Chain:
    if not isinstance(steps, list | tuple) or not all(
        isinstance(step, Mapping) and isinstance(step.get("step"), str) for step in steps
    ):
        raise UsageError(
            f"{where} is not a list of named steps",
            'Write it like [{ step = "lowpass", cutoff_hz = 40 }].',
        )
    chain = []
    for step in steps:
        table = dict(step)
        plugin = registry.preprocessor(table.pop("step"))
        found: Any = structure(plugin.descriptor.parameters, table, f"{where}.{step['step']}")
        chain.append(Configured(plugin, found))
    return tuple(chain)


def _in_running_order(wanted: Sequence[str], registry: Registry) -> list[str]:
    needs: dict[str, tuple[str, ...]] = {}
    pending = list(wanted)
    while pending:
        name = pending.pop()
        if name not in needs:
            needs[name] = registry.analyser(name).descriptor.needs.analysers
            pending.extend(needs[name])
    try:
        return list(graphlib.TopologicalSorter(dict(sorted(needs.items()))).static_order())
    except graphlib.CycleError as error:
        raise UsageError(
            f"these analysers need each other in a circle: {' -> '.join(error.args[1])}",
            "Ask the plugins' authors to mend their needs, or leave them out.",
        ) from error
