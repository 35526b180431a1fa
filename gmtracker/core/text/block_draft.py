"""One stat block while it is being read: its text, what has been taken from it, and what is in doubt."""

import re
from collections.abc import Sequence
from itertools import islice
from typing import Any, NamedTuple

from gmtracker.core.model.values.limits import MAX_LISTED

TAKEN = "\0"  # stands in `Draft.unread` for each character that has been read
DICE = r"\d{0,3} ?d ?\d{1,3}(?!\d)(?:\s?[+-]\s?\d{1,3}(?![\dd]))?"  # 2d6 + 15, but not the 1 of d6+1d4
_UP_TO_TWELVE = ("one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten", "eleven", "twelve")
_TEENS = ("thirteen", "fourteen", "fifteen", "sixteen", "seventeen", "eighteen", "nineteen")
NUMBER_WORDS = (*_UP_TO_TWELVE, *_TEENS, "twenty")
COUNT = rf"(?:\d{{1,4}}|{'|'.join(NUMBER_WORDS)})"


# Words that deny a phrase, make it hold only at times, or make it about someone else.
_HEDGE = re.compile(
    r"\b(?:not|no|never|if|unless|when|while|until|except|may|might|wearer|bearer|wielder|grants?|makes?|anyone)\b|n['’]t",
    re.IGNORECASE,
)


def count_of(text: str) -> int:
    """Of what `COUNT` matched."""
    if text.isdecimal():
        return int(text)
    return next(number for number, word in enumerate(NUMBER_WORDS, 1) if re.fullmatch(word, text, re.IGNORECASE))


def one_line(text: str) -> str:
    return " ".join(text.replace(TAKEN, " ").split())


class Span(NamedTuple):
    start: int
    end: int


class Flag(NamedTuple):
    """Something that the GM should look at. `field` is empty if it is about no one field of the sheet."""

    field: str
    text: str


class Bonus(NamedTuple):
    """A figure printed over or beside a row of scores, and the scores that it may belong to, likeliest first."""

    value: int
    beside: tuple[str, ...]


class Draft:
    def __init__(self, text: str, scores: Span, known_weapons: Sequence[Any]) -> None:
        self.text = text
        self.unread = text  # what is left of it becomes the notes
        self.scores = scores  # the paragraphs that hold the labels; the rest is the prose around them
        self.known_weapons = known_weapons
        self.values: dict[str, Any] = {}  # for the sheet
        self.found: dict[str, Span] = {}  # by label, where its value stands
        self.labels: dict[str, Span] = {}  # and where the label itself does
        self.bonuses: list[Bonus] = []
        self.health: list[int | str] = []  # a number or dice: one for all, or one for each creature
        self.count: int | None = None
        self.remarks: list[str] = []  # for the notes, before what is unread
        self.marks: list[Span] = []
        self.flags: list[Flag] = []

    def mark(self, start: int, end: int) -> None:
        """It was read, but stays in the notes as well."""
        self.marks.append(Span(start, end))

    def take(self, start: int, end: int) -> None:
        self.mark(start, end)
        self.unread = self.unread[:start] + TAKEN * (end - start) + self.unread[end:]

    def take_label(self, key: str) -> None:
        """If what follows it has been taken, so that it would label nothing in the notes."""
        if key in self.found and self.unread.startswith(TAKEN, self.found[key].start):
            self.take(*self.labels[key])

    def flag(self, field: str, text: str) -> None:
        if (flag := Flag(field, one_line(text))) not in self.flags:
            self.flags.append(flag)

    def words(self, key: str) -> str:
        """What follows a label, or "" if the block lacks it."""
        start, end = self.found.get(key, (0, 0))
        return one_line(self.text[start:end])

    def find_all(self, pattern: str, within: Span | None) -> list[re.Match[str]]:
        """In what is unread. One more than a sheet can list, at most, so that `add` can say so."""
        if within is None:
            return []
        return list(islice(re.compile(pattern, re.IGNORECASE).finditer(self.unread, *within), MAX_LISTED + 1))

    def find(self, pattern: str, within: Span | None) -> re.Match[str] | None:
        return re.compile(pattern, re.IGNORECASE).search(self.unread, *within) if within else None

    def is_hedged(self, phrase: re.Match[str]) -> bool:
        before = re.split(
            r"[.;\t\0]|\n(?=[A-Z])|, and (?=its? |has )", self.unread[max(0, phrase.start() - 60) : phrase.start()]
        )[-1]
        after = re.split(r"[.;,\t\0\n]", self.unread[phrase.end() : phrase.end() + 30])[0]
        return bool(_HEDGE.search(before) or _HEDGE.search(after))

    def flag_unread(self, field: str, pattern: str, within: Span | None = None) -> None:
        """If something that looks like one of the field's items is among the scores, but was not read."""
        for match in self.find_all(pattern, within or self.scores):
            if not any(mark.start <= match.start() < mark.end for mark in self.marks):
                self.flag(
                    field, f"“{self.text[match.start() : match.start() + 24]}” was not read, and is in the notes."
                )
                return

    def add(self, field: str, item: Any) -> bool:
        """To one of the sheet's lists. If it cannot be added, that is flagged."""
        items = self.values.setdefault(field, [])
        namesake = next((other for other in items if other.name.casefold() == item.name.casefold()), None)
        if namesake and namesake != item:
            self.flag(field, f"“{item.name}” is given twice: the first was taken, and the other is in the notes.")
            return False
        if len(items) == MAX_LISTED:
            self.flag(field, f"A sheet holds {MAX_LISTED} {field} at most: the rest are in the notes.")
            return False
        if not namesake:
            items.append(item)
        return True
