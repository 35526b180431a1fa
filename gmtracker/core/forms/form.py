"""A command that the GM fills in, as data."""

from collections.abc import Callable, Sequence
from typing import Any, Literal, NamedTuple

from gmtracker.core.engine.action import Action
from gmtracker.core.engine.step import Encounter
from gmtracker.core.forms.asker import Asker
from gmtracker.core.model.facts import Fact

Menu = Literal["act", "effect", "hazard", "combatant", "aftermath", "encounter"]


class Form(NamedTuple):
    """A command that the GM fills in, as data."""

    key: str
    title: str
    fill: Callable[[Asker], Action]
    menu: Menu
    shortcut: str = ""
    toolbar: bool = False
    in_aftermath: bool = False  # offered there too, beside the forms of its menu
    takes_turn: bool = False  # offers "Apply and next turn"
    asks_for: Literal["all dice", "party dice", "totals"] = "all dice"  # the app rolls what is not asked for
    starts_in: str = ""  # the field that gets the cursor, if not the first die
    wide: bool = False  # for three fields with hints side by side
    offered: Callable[[Any], bool] = lambda options: True  # under some rule options it has no use
    in_group: tuple[str, ...] = ()  # of an attack: the fields that an attack with several asks for too
    # From what happened: another form to offer once this one is applied, or None.
    follow_up: Callable[[Encounter, Sequence[Fact]], "Form | None"] | None = None
