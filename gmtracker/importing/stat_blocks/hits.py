"""A label that was found in the text, with its value."""

from dataclasses import dataclass
from typing import Literal, NamedTuple

from gmtracker.core.text.block_draft import Bonus, Span
from gmtracker.core.text.block_format import Label

Setting = Literal["score", "brackets", "prose"]


class Row(NamedTuple):
    span: Span
    bonuses: tuple[Bonus, ...]
    doubt: str


@dataclass(slots=True)
class Hit:
    label: Label
    name: Span  # where the label stands
    value: Span  # empty for a section, whose end is known only once the text is cut into blocks
    number: str = ""  # the value, if it is one; "-" for no score
    setting: Setting = "score"
    in_row: bool = False
    row: Row | None = None  # on the first label of a row whose values were found, or a score with a bonus before it

    @property
    def start(self) -> int:
        return min(self.name.start, self.value.start)

    @property
    def end(self) -> int:
        return max(self.name.end, self.value.end)
