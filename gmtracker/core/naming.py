"""Numbering the members of a crowd."""

import re
from collections.abc import Iterable

from gmtracker.core.limits import MAX_NAME

_NUMBERED = re.compile(r"(.*\S) ([0-9]{1,6})")


def split_number(name: str) -> tuple[str, int | None]:
    match = _NUMBERED.fullmatch(name)
    return (match[1], int(match[2])) if match else (name, None)


def numbered(name: str, count: int, taken: Iterable[str]) -> list[str]:
    """Names for `count` more of a kind. They go on counting, and a lone one gets no number."""
    taken = [other.casefold() for other in taken]
    if count == 1 and name.casefold() not in taken and split_number(name)[1] is not None:
        return [name]
    stem = split_number(name)[0] if name.casefold() in taken else name
    used = [number or 1 for other, number in map(split_number, taken) if other == stem.casefold()]
    if count == 1 and not used:
        return [name]
    first = max(used, default=0) + 1
    return [f"{stem[: MAX_NAME - len(str(n)) - 1]} {n}" for n in range(first, first + count)]
