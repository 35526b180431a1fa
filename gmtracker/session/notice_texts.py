"""What the GM should know about the open fight. Each function returns a message, or "" if there is none."""

from gmtracker.core.engine.history import History
from gmtracker.core.engine.step import Encounter
from gmtracker.core.model.limits import Refused
from gmtracker.storage import open_fight, parties

_SIDE_LEFT = {"party": "Only the party is left standing.", "foes": "Only the foes are left standing."}


def recovered(opened: open_fight.OpenFight) -> str:
    if not opened.recovered:
        return ""
    if opened.path:
        return f"This fight is back as you left it, with changes that are not in {opened.path.name}."
    return "This fight is back as you left it, and has never been saved."


def unsaved_work() -> str:
    titles = [each.about.title for each in open_fight.unsaved_work()]
    if not titles:
        return ""
    others = f" and {len(titles) - 3} more" if len(titles) > 3 else ""
    return f"Unsaved work is waiting: {', '.join(titles[:3])}{others}."


def outdated_party(fight: Encounter) -> str:
    try:
        stale = parties.stale(fight) if fight.phase == "setup" else []
    except Refused as refusal:
        return str(refusal)
    return f"The party's record has a different {', '.join(who.name for who, _ in stale)}." if stale else ""


def copy_problem(opened: open_fight.OpenFight) -> str:
    if not opened.copy_problem:
        return ""
    return f"The working copy cannot be written ({opened.copy_problem}): a crash now would lose what is not saved."


def side_left(fight: Encounter, side: str | None) -> str:
    if not side:
        return ""
    reserves = sum(1 for who in fight.everyone() if who.presence == "reserve" and who.side not in (side, "neutral"))
    return f"{_SIDE_LEFT[side]} The other side has {reserves} in reserve." if reserves else _SIDE_LEFT[side]


def resumed(history: History, side: str | None) -> str:
    if history.fight.phase == "fighting" and not side and history.resumed():
        return "The fight has been taken up again. The party's record stays as it was until you end it."
    return ""
