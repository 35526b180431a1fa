"""Where hits land."""

from typing import cast

from gmtracker.rulesets.degrees_of_success.sheet import Location

_UP_TO: tuple[tuple[int, Location], ...] = (
    (10, "head"),
    (20, "right_arm"),
    (30, "left_arm"),
    (70, "body"),
    (85, "right_leg"),
    (100, "left_leg"),
)
_SEQUENCE = {
    "head": ("head", "head", "arm", "body", "arm", "body"),
    "arm": ("arm", "arm", "body", "head", "body", "arm"),
    "body": ("body", "body", "arm", "head", "arm", "body"),
    "leg": ("leg", "leg", "body", "arm", "head", "body"),
}


def first_location(roll: int) -> Location:
    tens, units = divmod(roll % 100, 10)
    swapped = 10 * units + tens or 100
    return next(location for highest, location in _UP_TO if swapped <= highest)


def locations(first: Location, hits: int) -> list[Location]:
    side, _, part = first.rpartition("_")
    parts = (_SEQUENCE[part][min(hit, 5)] for hit in range(hits))
    return [cast(Location, f"{side or 'right'}_{each}" if each in ("arm", "leg") else each) for each in parts]
