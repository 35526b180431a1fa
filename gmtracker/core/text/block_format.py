"""What a ruleset declares about its stat blocks. The reader is `importing.stat_blocks`.

Patterns are kept as text, so that they cost nothing at start-up. They are matched in any letter case, against text
in which every dash is "-" and a gap between columns is a tab. Bound every repeat: reading must take linear time.
"""

import re
from collections.abc import Callable, Mapping, Sequence
from typing import Any, Literal

from msgspec import Struct

from gmtracker.core.text.block_draft import Draft

LabelKind = Literal[
    "number",  # ATTACK 15
    "signed",  # PR -1; after any other label, a sign makes it a modifier and no score
    "ordinal",  # Rank 3, Rank: 3rd, 3rd-rank
    "health",  # a number, dice, or a number for each of several creatures
    "figure",  # starts with a digit, and stays in the notes: AC 5[14]
    "section",  # words, up to the next label: Weapons: …
]


class Label(Struct, frozen=True):
    key: str  # a number goes into the sheet's field of this name, and stays in the notes if there is none
    spellings: tuple[str, ...]  # besides the key; a space stands for any gap, hyphen or none
    kind: LabelKind = "number"
    core: bool = False  # two such labels make a block, and one that comes again starts the next
    usual_top: int = 999  # a higher number is flagged: it may have run into a page number or a footnote
    may_follow: bool = False  # its number may stand before it: 19 Magic Points
    may_lack: bool = False  # a dash is plainly 0, and is not flagged


class Phrase(Struct, frozen=True):
    """Words that can mean only one trait or power. `make` gives it, or None after all."""

    pattern: str
    field: Literal["traits", "powers"]
    make: Callable[[re.Match[str]], Any]


class BlockFormat(Struct, frozen=True):
    labels: Sequence[Label] = ()
    phrases: Sequence[Phrase] = ()
    finish: Callable[[Draft], None] = lambda draft: None  # reads what is not a plain number: weapons and armour
    expected: tuple[str, ...] = ()  # sheet fields that are flagged if they are not found
    asked: tuple[str, ...] = ()  # those of them that the preview does not go on without
    rolled: Mapping[str, str] = {}  # dice for a field that is not found, once for a group
    not_names: tuple[str, ...] = ()  # words that stand alone near the top of a block, but are not its name
    example: str = ""  # shown when a text holds no block
