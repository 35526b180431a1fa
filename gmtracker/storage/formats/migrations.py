"""The one upgrade step: it visits every part of some older raw data, and has each brought up to date."""

from collections.abc import Callable, Iterator
from typing import Any

from gmtracker import rulesets
from gmtracker.core.engine.step import AnyRules
from gmtracker.core.model.upgrades import RawData, Upgrades
from gmtracker.storage.formats.refusals import Damaged
from gmtracker.storage.formats.shared_upgrades import SharedUpgrades

SHARED = SharedUpgrades()


def _within(place: str, key: str) -> str:
    return f"{place}.{key}" if place else key


def _part(raw: RawData, key: str, place: str) -> Iterator[tuple[RawData, str]]:
    """The object under `key`, if it is one. What has the wrong type is left for decoding to refuse."""
    if isinstance(raw.get(key), dict):
        yield raw[key], _within(place, key)


def _parts(raw: RawData, key: str, place: str) -> Iterator[tuple[RawData, str]]:
    """Each object in the list under `key`."""
    if isinstance(raw.get(key), list):
        for index, item in enumerate(raw[key]):
            if isinstance(item, dict):
                yield item, f"{_within(place, key)}[{index}]"


class Migration:
    """Knows where each kind of thing sits in the others. `place` says where `raw` is, for messages."""

    def __init__(self, version: int, rules: AnyRules | None) -> None:
        self._version = version
        self._own = rulesets.of(rules).upgrades if rules else Upgrades()

    def _apply(self, raw: RawData, place: str, *upgrades: Callable[[RawData, int], None]) -> None:
        try:
            for upgrade in upgrades:
                upgrade(raw, self._version)
        except (LookupError, TypeError, ValueError, AttributeError, ArithmeticError):
            raise Damaged(
                f"a field is missing or is not as version {self._version} stored it, at {place or 'the top level'}"
            ) from None

    def encounter(self, raw: RawData, place: str) -> None:
        self._apply(raw, place, SHARED.encounter)
        for part in _part(raw, "options", place):
            self.options(*part)
        for part in _parts(raw, "combatants", place):
            self.combatant(*part)
        for key in ("history", "undone"):
            for part in _parts(raw, key, place):
                self.entry(*part)

    def entry(self, raw: RawData, place: str) -> None:
        self._apply(raw, place, SHARED.entry, self._own.entry)
        for key in ("before", "after"):
            for part in _part(raw, key, place):
                self._patch(*part)
        for part in _parts(raw, "facts", place):
            self._apply(*part, SHARED.fact, self._own.fact)

    def _patch(self, raw: RawData, place: str) -> None:
        for part in _part(raw, "options", place):
            self.options(*part)
        for part in _parts(raw, "changed", place):
            self._apply(*part, SHARED.combatant_patch, self._own.combatant_patch)
            self._sheet_and_state(*part)
        for part in _parts(raw, "only_here", place):
            self.combatant(*part)

    def combatant(self, raw: RawData, place: str) -> None:
        self._apply(raw, place, SHARED.combatant, self._own.combatant)
        self._sheet_and_state(raw, place)

    def template(self, raw: RawData, place: str) -> None:
        self._apply(raw, place, SHARED.template, self._own.template)
        self._sheet_and_state(raw, place)

    def _sheet_and_state(self, raw: RawData, place: str) -> None:
        for sheet in _part(raw, "sheet", place):
            self._apply(*sheet, SHARED.sheet, self._own.sheet)
            for weapon in _parts(sheet[0], "weapons", sheet[1]):
                self.weapon(*weapon)
        for state in _part(raw, "state", place):
            self._apply(*state, SHARED.state, self._own.state)

    def weapon(self, raw: RawData, place: str) -> None:
        self._apply(raw, place, SHARED.weapon, self._own.weapon)

    def condition(self, raw: RawData, place: str) -> None:
        """One in the library, which has held them only since the current version."""

    def options(self, raw: RawData, place: str) -> None:
        self._apply(raw, place, SHARED.options, self._own.options)

    def library_file(self, raw: RawData, place: str) -> None:
        for part in _parts(raw, "combatants", place):
            self.template(*part)
        for part in _parts(raw, "weapons", place):
            self.weapon(*part)

    def about(self, raw: RawData, place: str) -> None:
        self._apply(raw, place, SHARED.about)

    def campaign_part(self, raw: RawData, place: str) -> None:
        """What a campaign says of itself or of a scene. Campaigns began with version 2."""

    def settings(self, raw: RawData, place: str) -> None:
        self._apply(raw, place, SHARED.settings)
        for by_ruleset, options_place in _part(raw, "options", place):
            for rules in rulesets.all_rules():
                for part in _part(by_ruleset, rules.id, options_place):
                    Migration(self._version, rules).options(*part)


# One of the methods above: it names the kind of thing that some data holds.
Kind = Callable[[Migration, Any, str], None]
