"""A whole encounter file from a roster, for `gmtracker import`."""

import os
from collections.abc import Callable, Sequence
from contextlib import suppress
from hashlib import sha256
from pathlib import Path
from random import Random
from typing import Any

from msgspec.structs import replace

from gmtracker import rulesets
from gmtracker.core.dice import RandomDice
from gmtracker.core.encounter import DEFAULT_TITLE, Encounter, new_encounter
from gmtracker.core.history import History
from gmtracker.core.limits import MAX_NAME, Refused
from gmtracker.core.resolution import resolve
from gmtracker.core.ruleset import Ruleset
from gmtracker.core.turn_actions import Add
from gmtracker.importing import roster, spreadsheets
from gmtracker.storage import encounter_file


def _digest(text: str) -> str:
    return sha256(text.encode(errors="replace")).hexdigest()[:10]


def _refuse_to_lose(output: Path) -> None:
    """Importing again over an earlier import is fine. Anything else that is there is someone's work."""
    if os.access(output, os.F_OK) and output.stat().st_size:
        with suppress(Refused):
            existing = encounter_file.read(output)[0]
            if not existing.done and not existing.undone and existing.fight.phase == "setup":
                return
        raise Refused(f"{output.name} already holds other work: choose another name, or delete it first")


def convert(
    source: Path, output: Path, rules: Ruleset | None, own_weapons: Callable[[Ruleset], Sequence[Any]]
) -> tuple[Encounter, list[str]]:
    """The same roster always gives the same encounter: ids and initiative rolls are drawn from the names."""
    _refuse_to_lose(output)
    try:
        grids = spreadsheets.from_file(source)
        rules = rules or max(rulesets.RULESETS.values(), key=lambda each: roster.fit(each, grids))
        combatants, warnings = roster.read(rules, grids, own_weapons(rules))
    except Refused as refusal:
        raise Refused(f"{source.name} cannot be imported: {refusal}") from None
    combatants = [replace(who, id=_digest(who.name)) for who in combatants]
    seed = _digest(" ".join(who.id for who in combatants))
    title = source.stem.encode(errors="replace").decode()[:MAX_NAME] or DEFAULT_TITLE
    empty = new_encounter(rules, id=_digest(seed + output.name), title=title)
    fight = resolve(empty, Add(tuple(combatants)), RandomDice(Random(seed))).fight
    encounter_file.write(output, History(fight))
    return fight, warnings
