"""The stated limits, as types that are checked whenever data comes in."""

from typing import Annotated

from msgspec import Meta, Struct

MAX_COMBATANTS = 1_000
MAX_FILE_BYTES = 100_000_000
MAX_DICE = 100
MAX_SIDES = 1_000
MAX_NAME = 80
MAX_NOTES = 4_000
MAX_SCORE = 999
MAX_INITIATIVE = 10 * MAX_SCORE
MAX_COUNT = 1_000_000
MAX_LISTED = 50  # weapons, spells or conditions on one combatant

Id = Annotated[str, Meta(min_length=1, max_length=40)]
Name = Annotated[str, Meta(min_length=1, max_length=MAX_NAME)]
Label = Annotated[str, Meta(max_length=4 * MAX_NAME)]
Notes = Annotated[str, Meta(max_length=MAX_NOTES)]
Count = Annotated[int, Meta(ge=0, le=MAX_COUNT)]
Round = Annotated[int, Meta(ge=1, le=MAX_COUNT)]
Amount = Annotated[int, Meta(ge=-10 * MAX_COUNT, le=10 * MAX_COUNT)]
Modifier = Annotated[int, Meta(ge=-MAX_SCORE, le=MAX_SCORE)]
Initiative = Annotated[int, Meta(ge=-MAX_INITIATIVE, le=MAX_INITIATIVE)]


class Record(Struct, frozen=True, forbid_unknown_fields=True, gc=False):
    """Immutable data that goes into files. Records never form cycles, so the collector can skip them."""


class Refused(ValueError):
    """Input that cannot be used. The message names the cause in words meant for the GM."""

    def __str__(self) -> str:
        return " ".join(super().__str__().split())  # one line, whatever text it quotes
