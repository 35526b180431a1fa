"""How a form's fields of combatants are answered without visiting them: by a click on a row, a key or a name."""

from collections.abc import Sequence
from typing import Any

from gmtracker.core.model.fields import Field

GROUPS = {"party": "Party", "foes": "Foes", "all": "All"}


def attacker_field(actor: str) -> str:
    """The name of the field for their target, in an attack with several."""
    return f"target {actor}"


def blow_field(number: int) -> str:
    """The name of the field for the target of a routine's blow."""
    return "target" if number == 1 else f"blow {number}"


def aimable(fields: Sequence[Field]) -> list[Field]:
    """The fields that a click can answer, the likeliest first. Who acts is one only where there is no target."""
    holding = [field for field in fields if field.candidates]
    targets = [field for field in holding if field.name != "actor"]
    return sorted(targets, key=lambda field: field.kind == "several") or holding


def field_for_click(fields: Sequence[Field], aimed: Field, who: str) -> Field | None:
    """The aimed one if it offers them. In an attack with several, a click on a friend ticks them as an attacker."""
    if aimed.name in (attacker_field(friend) for friend in _side_of(aimed, who)):
        aimed = next(field for field in fields if field.kind == "several")
    return aimed if who in dict(aimed.choices) else None


def _side_of(field: Field, who: str) -> list[str]:
    return [other for other, each in field.candidates.items() if each.side == field.candidates[who].side]


def after_click(field: Field, value: Any, who: str, is_a_guess: bool) -> Any:
    """A lone tick that was only the app's guess gives way, or the GM would hit two where one was meant."""
    if field.kind == "choice":
        return who
    if who in value:
        return tuple(other for other in value if other != who)
    return (who,) if is_a_guess and len(value) == 1 else (*value, who)


def after_step(field: Field, value: Any, by: int) -> Any:
    """The next or the previous choice. Of several ticks the last one moves."""
    if field.kind == "several":
        free = [who for who, _ in field.choices if who not in value[:-1]]
        if not value:
            return (free[0 if by > 0 else -1],)
        return (*value[:-1], free[(free.index(value[-1]) + by) % len(free)])
    values = [each for each, _ in field.choices]
    return values[(values.index(value) + by) % len(values)]


def members(field: Field, group: str) -> tuple[str, ...]:
    """Without the dead and those off the scene, unless the field offers only such."""
    found = [who for who, _ in field.choices if group in ("all", field.candidates[who].side)]
    return tuple([who for who in found if field.candidates[who].in_play] or found)


def find_by_name(field: Field, typed: str) -> int | None:
    """The place of the choice whose name best fits: the whole name, then its start, then any part."""
    words = typed.casefold().split()
    whole = " ".join(words)
    fits = []
    for place, (who, label) in enumerate(field.choices):
        candidate = field.candidates.get(who)
        name = (candidate.name if candidate else label).casefold()
        if all(word in name for word in words):
            fits.append((name != whole, not (candidate and candidate.in_play), not name.startswith(whole), place))
    return min(fits)[-1] if fits else None
