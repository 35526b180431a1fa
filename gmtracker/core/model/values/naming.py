"""Numbering the members of a crowd."""

import re
from collections.abc import Iterable

from gmtracker.core.model.values.limits import MAX_NAME

_NUMBERED = re.compile(r"(.*\S) ([0-9]{1,6})")


def split_number(name: str) -> tuple[str, int | None]:
    match = _NUMBERED.fullmatch(name)
    return (match[1], int(match[2])) if match else (name, None)


class Namer:
    """Gives out names that are not yet taken."""

    def __init__(self, taken: Iterable[str] = ()) -> None:
        self._taken: set[str] = set()
        self._highest: dict[str, int] = {}  # for each name without its number
        for name in taken:
            self.reserve(name)

    def is_taken(self, name: str) -> bool:
        return name.casefold() in self._taken

    def reserve(self, name: str) -> None:
        self._taken.add(name.casefold())
        stem, number = split_number(name.casefold())
        self._highest[stem] = max(self._highest.get(stem, 0), number or 1)

    def take(self, name: str, count: int) -> list[str]:
        """Names for `count` more of a kind. They go on counting, and a lone one gets no number."""
        stem, own_number = split_number(name)
        is_first = own_number is not None or name.casefold() not in self._highest
        if count == 1 and is_first and not self.is_taken(name):
            self.reserve(name)
            return [name]
        if not self.is_taken(name):
            stem = name
        number = self._highest.get(stem.casefold(), 0)
        names: list[str] = []
        while len(names) < count:
            number += 1
            candidate = f"{stem[: MAX_NAME - len(str(number)) - 1]} {number}"
            if not self.is_taken(candidate):  # it can be, where a long name was cut to fit its number
                self.reserve(candidate)
                names.append(candidate)
        return names


def numbered(name: str, count: int, taken: Iterable[str]) -> list[str]:
    return Namer(taken).take(name, count)
