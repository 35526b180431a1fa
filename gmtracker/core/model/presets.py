"""A preset: a named setting of some of a ruleset's options."""

from collections.abc import Iterable, Mapping
from typing import Any, NamedTuple

from msgspec.structs import replace


class Preset(NamedTuple):
    key: str  # as typed on the command line
    title: str
    meaning: str
    values: Mapping[str, Any]  # an option that is not here goes with any preset

    def applied_to(self, options: Any) -> Any:
        return replace(options, **self.values)

    def departures(self, options: Any) -> list[str]:
        """The names of the options that are set otherwise."""
        return [name for name, value in self.values.items() if getattr(options, name) != value]


def preset_of(presets: Iterable[Preset], options: Any) -> Preset | None:
    """None for a custom mix."""
    return next((preset for preset in presets if not preset.departures(options)), None)
