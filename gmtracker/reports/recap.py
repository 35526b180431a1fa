"""The players' recap of a fight or a day: a story on one page."""

from collections.abc import Sequence
from typing import NamedTuple

from gmtracker.core.engine.history import History
from gmtracker.core.model.formatting import capital
from gmtracker.reports import camp_story, fight_story, hidden_turns, players, prose
from gmtracker.reports.document import Document, Leaf
from gmtracker.reports.tables import chips_in_words

_HIGHLIGHTS_ON_A_PAGE = 28
_MOST_NEWS = 8
_IN_A_FIGHT = ("setup", "fighting")


class Episode(NamedTuple):
    heading: str
    paragraphs: list[str]


class Standing(NamedTuple):
    name: str
    health: str
    conditions: str


class Recap(NamedTuple):
    title: str
    subtitle: str
    episodes: list[Episode]
    party: list[Standing]


def _split(history: History) -> tuple[list[hidden_turns.Scene], list[hidden_turns.Scene]]:
    """The scenes up to the last of the fighting, and those that came after."""
    scenes = [scene for _, scene in sorted(hidden_turns.scenes(history, 0).items()) if scene.after.phase != "setup"]
    fought = max((place + 1 for place, scene in enumerate(scenes) if scene.before.phase in _IN_A_FIGHT), default=0)
    return scenes[:fought], scenes[fought:]


def _episodes(histories: Sequence[History]) -> list[Episode]:
    room = max(2, _HIGHLIGHTS_ON_A_PAGE // len(histories))
    parts = [(history, *_split(history)) for history in histories]
    several_fights = sum(bool(fighting) for _, fighting, _ in parts) > 1
    episodes, fights = [], 0
    for history, fighting, resting in parts:
        cast = history.all_combatants()
        if fighting:
            fights += 1
            end = fighting[-1].after if resting else players.as_players_see(history)
            heading = capital(prose.nth(fights, "fight")) if several_fights else "The fight"
            episodes.append(Episode(heading, fight_story.tell(fighting[0].before, fighting, end, cast, room)))
        if paragraphs := camp_story.tell(resting, cast, min(room, _MOST_NEWS)):
            episodes.append(Episode("Afterwards" if fighting else "In camp", paragraphs))
    return episodes


def recap(histories: Sequence[History], title: str = "The story so far") -> Document:
    """Of one or more fights and spells in camp, oldest first. The GM's titles for them may give the game away."""
    last = histories[-1]
    rows = players.rows(players.as_players_see(last), last.all_combatants())
    party = [Standing(row.name, row.health, chips_in_words(row.chips)) for row in rows if row.side == "party"]
    page = Recap(title, last.fight.rules.title, _episodes(histories), sorted(party))
    return Document(title, (Leaf("recap", page, one_page=True),))
