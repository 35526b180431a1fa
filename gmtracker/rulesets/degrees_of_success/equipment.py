"""The listed weapons."""

from collections.abc import Sequence
from functools import cache
from typing import Any

import msgspec

from gmtracker.core.bundled import bundled
from gmtracker.core.model.values.limits import Refused
from gmtracker.core.ruleset import Equipment
from gmtracker.rulesets.degrees_of_success.printed_weapons import printed_gun
from gmtracker.rulesets.degrees_of_success.sheet import Sheet, Weapon


@cache
def _listed() -> tuple[Weapon, ...]:
    text = bundled("weapons", "degrees-of-success.toml").read_bytes()
    return msgspec.toml.decode(text, type=dict[str, tuple[Weapon, ...]])["weapons"]


class DegreesOfSuccessEquipment(Equipment[Sheet]):
    def listed_weapons(self) -> Sequence[Weapon]:
        return _listed()

    def read_weapon(self, weapon_type: type, text: str, wielder: Sheet, known: Sequence[Any]) -> Any:
        try:
            return super().read_weapon(weapon_type, text, wielder, known)
        except Refused:
            if gun := printed_gun(text):
                return gun
            raise
