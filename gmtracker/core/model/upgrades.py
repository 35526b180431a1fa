"""How data that an older release stored is brought up to date."""

from typing import Any

RawData = dict[str, Any]


class Upgrades:
    """One method for each kind of stored thing. A ruleset overrides those that it needs.

    Each gets the thing as plain JSON data, with the older version that it was stored in, and changes it in place.
    A field that had its default may be missing. A thing is upgraded before its parts: a sheet before its weapons.
    """

    def combatant(self, raw: RawData, version: int) -> None:
        """A whole combatant, in a fight, in its history or in a party's record."""

    def combatant_patch(self, raw: RawData, version: int) -> None:
        """The `id` and the changed fields of a combatant, in history. A missing field means no change."""

    def template(self, raw: RawData, version: int) -> None:
        """A character or creature in the library."""

    def sheet(self, raw: RawData, version: int) -> None:
        """Always a whole sheet, also in history."""

    def weapon(self, raw: RawData, version: int) -> None:
        """On a sheet, or by itself in the library."""

    def state(self, raw: RawData, version: int) -> None:
        """Always a whole state, also in history."""

    def options(self, raw: RawData, version: int) -> None:
        """Of a fight, in its history, or as last chosen in the settings."""

    def entry(self, raw: RawData, version: int) -> None:
        """One step of history."""

    def fact(self, raw: RawData, version: int) -> None:
        """One fact of an entry."""


# Version 1 gave every fact the same fields. For some kinds: what each of those that they use is called now.
OldFacts = dict[tuple[str, ...], dict[str, str]]
_OLD_FACT_DEFAULTS = {"who": "", "whom": "", "name": "", "amount": 0, "limit": 0, "terms": [], "rolls": []}


def rename_fact_fields(raw: RawData, old_facts: OldFacts) -> None:
    """Leaves alone a fact of a kind that is not listed."""
    for kinds, names in old_facts.items():
        if raw.get("kind") in kinds:
            values = {name: raw.pop(name, default) for name, default in _OLD_FACT_DEFAULTS.items()}
            raw.update({new: values[old] for old, new in names.items()})
            return
