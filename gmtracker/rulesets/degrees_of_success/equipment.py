"""The listed weapons."""

from collections.abc import Sequence
from functools import cache

import msgspec

from gmtracker.core.bundled import bundled
from gmtracker.core.ruleset import Equipment
from gmtracker.rulesets.degrees_of_success.sheet import Sheet, Weapon


@cache
def _listed() -> tuple[Weapon, ...]:
    text = bundled("weapons", "degrees-of-success.toml").read_bytes()
    return msgspec.toml.decode(text, type=dict[str, tuple[Weapon, ...]])["weapons"]


class DegreesOfSuccessEquipment(Equipment[Sheet]):
    def listed_weapons(self) -> Sequence[Weapon]:
        return _listed()
