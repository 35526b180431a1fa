"""An effect as one flat set of fields, for the dialog in which a trait or a condition is edited."""

from collections.abc import Mapping
from typing import Any

from msgspec.structs import asdict, replace

from gmtracker.core.model.effects import Condition, Expiry
from gmtracker.core.model.fields import Field, fields_of
from gmtracker.core.text import notation

_SPANS = {
    **{"name": 2, "meaning": 4, "changes": 6},
    **{"immune": 3, "harmed_only_by": 3, "resists": 3, "vulnerable": 3},
    **{"damage_each_round": 1, "tags": 2, "heal_each_round": 1, "unless": 2},
    **{"no_turn": 2, "helpless": 2, "wakes": 2},
    **{"rounds": 1, "dice": 1, "number": 1, "or_more": 1, "lasting": 2},
}
_EXAMPLES = {
    "meaning": "in your own words",
    "immune": "such as fire, poison, asleep, fright",
    "harmed_only_by": "such as silver, magic",
    "resists": "such as piercing, cold",
    "vulnerable": "such as fire",
    "tags": "such as fire",
    "unless": "such as fire, acid",
    "dice": "no roll",
}
_NOT_FOR_TRAITS = ("wakes", "rounds", "dice", "number", "or_more", "lasting")


def effect_fields(scores: Mapping[str, str]) -> list[Field]:
    fields = {field.name: field for field in (*fields_of(Condition), *fields_of(Expiry))}
    fields["changes"] = replace(fields["changes"], choices=tuple(scores.items()))
    fields["dice"] = replace(fields["dice"], optional=True, default="")
    fields["lasting"] = replace(fields["lasting"], label="Stays after the fight")
    return [
        replace(fields[name], span=span, blank=_EXAMPLES.get(name, fields[name].blank)) for name, span in _SPANS.items()
    ]


def idle_fields(values: Mapping[str, Any], is_trait: bool) -> tuple[str, ...]:
    """Those that would make no difference."""
    if is_trait:
        return _NOT_FOR_TRAITS
    return () if values["dice"] else ("number", "or_more")


def effect_values(effect: Condition) -> dict[str, Any]:
    return asdict(effect) | (asdict(effect.until) if effect.until else {})


def effect_from(values: Mapping[str, Any]) -> Condition:
    own = dict(values)
    until = {field.name: own.pop(field.name) for field in fields_of(Expiry)}
    effect: Condition = notation.build(Condition, own | {"until": until if until["dice"] else None})
    return effect
