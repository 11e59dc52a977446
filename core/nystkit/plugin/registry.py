"""Finds the installed plugins. One that is broken is reported by name, and the rest still load."""

import functools
from importlib.metadata import entry_points
from typing import Any, Generic, TypeVar

import attrs
import pluggy

from nystkit.errors import NystkitError, UsageError, describe, suggest
from nystkit.plugin import hooks
from nystkit.plugin.analyser import Analyser
from nystkit.plugin.descriptor import Descriptor
from nystkit.plugin.preprocessor import Preprocessor
from nystkit.plugin.reader import Reader
from nystkit.provenance import Step

D = TypeVar("D", bound=Descriptor)


@attrs.frozen
class Installed(Generic[D]):
    """A descriptor, the distribution and version that provide it, and the module that does."""

    descriptor: D
    version: str
    module: str

    @property
    def is_built_in(self) -> bool:
        """Whether it ships with nystkit."""
        return self.module.startswith("nystkit_plugins.")

    def step(self, parameters: Any) -> Step:
        """The record of running it with these parameters."""
        d = self.descriptor
        return Step(d.name, self.version, attrs.asdict(parameters), d.summary, d.citation, d.title)


@attrs.frozen
class Registry:
    """The plugins by name, and a message for each that could not be loaded."""

    readers: dict[str, Installed[Reader]] = attrs.field(factory=dict)
    preprocessors: dict[str, Installed[Preprocessor]] = attrs.field(factory=dict)
    analysers: dict[str, Installed[Analyser]] = attrs.field(factory=dict)
    problems: list[str] = attrs.field(factory=list)

    @property
    def by_kind(self) -> dict[str, dict[str, Installed[Any]]]:
        """The readers, the preprocessors and the analysers."""
        return {
            "readers": self.readers,
            "preprocessors": self.preprocessors,
            "analysers": self.analysers,
        }

    def register(self, plugin: object, version: str = "unpackaged") -> None:
        """Add all that a plugin module's hooks return, or raise and add nothing."""
        stated = getattr(plugin, "NYSTKIT_API_VERSION", None)
        if stated != hooks.API_VERSION:
            written = "states no plugin API version" if stated is None else f"needs API {stated}"
            raise NystkitError(
                f"it {written}, and this nystkit has plugin API {hooks.API_VERSION}",
                "Upgrade whichever is older. A plugin's module states its version as "
                f"NYSTKIT_API_VERSION = {hooks.API_VERSION}.",
            )
        manager = pluggy.PluginManager("nystkit")
        manager.add_hookspecs(hooks)
        manager.register(plugin)
        manager.check_pending()
        kinds: list[tuple[type[Descriptor], dict[str, Installed[Any]], pluggy.HookCaller]] = [
            (Reader, self.readers, manager.hook.nystkit_readers),
            (Preprocessor, self.preprocessors, manager.hook.nystkit_preprocessors),
            (Analyser, self.analysers, manager.hook.nystkit_analysers),
        ]
        if not any(hook.get_hookimpls() for _, _, hook in kinds):
            raise NystkitError("it implements no hook", "Mark its hook function with @hookimpl.")
        origin = (version, getattr(plugin, "__name__", ""))
        extended = [(known, _with(known, kind, hook, origin)) for kind, known, hook in kinds]
        for known, grown in extended:
            known.update(grown)

    def reader(self, name: str) -> Installed[Reader]:
        """The reader of that name."""
        return self._find("reader", self.readers, name)

    def preprocessor(self, name: str) -> Installed[Preprocessor]:
        """The preprocessor of that name."""
        return self._find("preprocessor", self.preprocessors, name)

    def analyser(self, name: str) -> Installed[Analyser]:
        """The analyser of that name."""
        return self._find("analyser", self.analysers, name)

    def _find(self, kind: str, known: dict[str, Installed[D]], name: str) -> Installed[D]:
        if name not in known:
            remedy = " ".join([suggest(name, known), *self.problems])
            raise UsageError(f"there is no {kind} named {name!r}", remedy)
        return known[name]


def _with(
    known: dict[str, Installed[D]], kind: type[D], hook: pluggy.HookCaller, origin: tuple[str, str]
) -> dict[str, Installed[D]]:
    grown = dict(known)
    for descriptor in (descriptor for returned in hook() for descriptor in returned):
        if not isinstance(descriptor, kind):
            raise NystkitError(
                f"{hook.name} returned a {type(descriptor).__name__}",
                f"Return a list of {kind.__name__} descriptors.",
            )
        if descriptor.name in grown:
            raise NystkitError(
                f"its {kind.__name__.lower()} {descriptor.name!r} is a duplicate of the one in "
                f"{grown[descriptor.name].version}",
                "Rename it or uninstall one of the two.",
            )
        grown[descriptor.name] = Installed(descriptor, *origin)
    return grown


@functools.cache
def installed_plugins() -> Registry:
    """Load the ``nystkit`` entry points one at a time, the built-in ones first."""
    packages = functools.cache(lambda dist: f"{dist.name} {dist.version}")
    found = [(packages(point.dist), point) for point in entry_points(group="nystkit")]
    found.sort(key=lambda item: (not item[0].startswith("nystkit "), item[0], item[1].name))
    registry = Registry()
    for version, point in found:
        try:
            registry.register(point.load(), version)
        except (Exception, SystemExit) as error:
            registry.problems.append(
                f"The plugin {point.name!r} of {version} did not load: {describe(error)}"
            )
    return registry
