"""Range modifiers, by zone in structured time and by metres in narrative time."""

from gmtracker.core.model.values.explained import Term
from gmtracker.rulesets.degrees_of_success.sheet import ZONES, Options, Weapon, Zone

_BOXES: dict[Zone, tuple[int, float]] = {
    "point_blank": (1, 1),
    "immediate": (2, 5),
    "short_a": (5, 9),
    "short_b": (9, 14),
    "long": (14, 20),
    "extreme": (21, float("inf")),
}


def zones_at(boxes: int) -> list[Zone]:
    return [zone for zone, (nearest, furthest) in _BOXES.items() if nearest <= boxes <= furthest]


def modifier(options: Options, gun: Weapon, boxes: int | None, metres: float | None) -> Term:
    if not gun.ranged:
        return "", 0
    if options.time == "structured":
        return ("own zone", gun.zone_bonus) if boxes is not None and gun.zone in zones_at(boxes) else ("", 0)
    if metres is not None and metres <= 3:
        return "point-blank range", 30
    if metres is None or gun.range is None:
        return "", 0
    if 2 * metres < gun.range:
        return "short range", 10
    if metres > 3 * gun.range:
        return "extreme range", -30
    return ("long range", -10) if metres > 2 * gun.range else ("", 0)


def describe_zone(gun: Weapon, boxes: int | None) -> str:
    own = f"This gun's zone is {ZONES[gun.zone]}" if gun.zone else "This gun has no zone"
    if boxes is None:
        return f"{own}. Give the boxes to get its bonus." if gun.zone else f"{own}."
    here = " and ".join(ZONES[zone] for zone in zones_at(boxes)) or "no zone"
    return (
        f"In {here}: this gun's {gun.zone_bonus:+} applies."
        if gun.zone in zones_at(boxes)
        else f"In {here}. {own}: no bonus."
    )
