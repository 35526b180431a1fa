"""Asking the GM whether to halve, double or cancel the damage that an action has come to."""

from typing import Any

from gmtracker.core.engine.adjustments import Adjustment, Adjustments, DamageKey
from gmtracker.core.engine.step import Encounter
from gmtracker.core.model.fields import Field
from gmtracker.core.model.values.formatting import isolated

_MOST_SHOWN = 6  # more amounts than this are picked from a list, one at a time
_EVERY = "adjust every"
_WHICH = "adjust which"
_BUTTONS = ((None, "In full"), ("half", "Half"), ("double", "Double"), ("cancel", "None"))
_MIXED = "mixed"


class AdjustmentForm:
    """Its fields follow `adjustments.reached`, and its answers go into `adjustments.chosen`."""

    def __init__(self, fight: Encounter, adjustments: Adjustments) -> None:
        self._fight, self._adjustments = fight, adjustments
        self._picked: DamageKey | None = None
        self._keys: dict[str, list[DamageKey]] = {}  # what each row of buttons adjusts

    def _label(self, key: DamageKey) -> str:
        who = self._fight.combatants.get(key.target)
        more = " more" if key.nth else ""
        return f"{self._adjustments.reached[key]}{more} damage to {isolated(who.name) if who else 'a newcomer'}"

    def _buttons(self, name: str, label: str, keys: list[DamageKey]) -> tuple[Field, Any]:
        self._keys[name] = keys
        chosen = {self._adjustments.chosen.get(key) for key in keys}
        value = chosen.pop() if len(chosen) == 1 else _MIXED
        return Field(name, label, "buttons", choices=_BUTTONS, span=3), value

    def fields(self) -> list[tuple[Field, Any]]:
        keys = list(self._adjustments.reached)
        fields = [self._buttons(_EVERY, f"All {len(keys)} amounts", keys)] if len(keys) > 1 else []
        if len(keys) <= _MOST_SHOWN:
            return fields + [
                self._buttons(f"adjust {place}", self._label(key), [key]) for place, key in enumerate(keys, 1)
            ]
        picked = self._picked if self._picked in keys else keys[0]
        choices = tuple((key, self._label(key)) for key in keys)
        which = Field(_WHICH, "Or only this one", "choice", choices=choices, new_row=True, span=3)
        return [*fields, (which, picked), self._buttons("adjust 1", self._label(picked), [picked])]

    def answer(self, field: Field, value: Any) -> None:
        if field.name == _WHICH:
            self._picked = value
        else:
            self._choose(self._keys[field.name], value)

    def _choose(self, keys: list[DamageKey], adjustment: Adjustment | None) -> None:
        for key in keys:
            if adjustment:
                self._adjustments.chosen[key] = adjustment
            else:
                self._adjustments.chosen.pop(key, None)
