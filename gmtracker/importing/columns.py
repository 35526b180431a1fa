"""The columns that a roster can have."""

from gmtracker.core.engine.step import AnyRules
from gmtracker.core.model.encounter import SIDES
from gmtracker.core.model.fields import Field, fields_of
from gmtracker.core.model.values.limits import MAX_COMBATANTS, MAX_INITIATIVE, MAX_NAME, MAX_NOTES

_SIDE_WORDS = {"party": ("PC", "player", "players", "ally"), "foes": ("foe", "enemy", "enemies", "monster")}
_SIDE_CHOICES = (*SIDES.items(), *((side, word) for side, words in _SIDE_WORDS.items() for word in words))

NAME = Field("name", "Name", "text", high=MAX_NAME, aliases=("combatant", "character", "creature", "monster"))
SIDE = Field("side", "Side", "choice", choices=_SIDE_CHOICES, aliases=("team", "faction"))
COUNT = Field("count", "Count", "number", low=1, high=MAX_COMBATANTS, aliases=("qty", "quantity", "how many"))
INITIATIVE = Field("initiative", "Initiative", "number", low=-MAX_INITIATIVE, high=MAX_INITIATIVE, aliases=("init",))
RESERVE = Field("reserve", "Reserve", "flag", aliases=("in reserve",))
HIDDEN = Field("hidden", "Hidden", "flag")
NOTES = Field("notes", "Notes", "text", high=MAX_NOTES, aliases=("note", "comment", "comments"))


def columns_of(rules: AnyRules) -> list[Field]:
    initiative = [INITIATIVE] if rules.initiative_dice else []
    return [NAME, SIDE, COUNT, *fields_of(rules.sheet_type), *initiative, RESERVE, HIDDEN, NOTES]
