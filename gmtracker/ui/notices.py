"""Decides which banners are up."""

from functools import partial
from typing import TYPE_CHECKING

from gmtracker.core.engine import targeting
from gmtracker.core.engine.step import Encounter
from gmtracker.core.model.limits import Refused
from gmtracker.storage import news, open_fight, parties

if TYPE_CHECKING:
    from gmtracker.ui.window import MainWindow

_SIDE_LEFT = {"party": "Only the party is left standing.", "foes": "Only the foes are left standing."}
_RESUMED = "The fight has been taken up again. The party's record stays as it was until you end it."


def follow_storage(window: "MainWindow", early_news: list[str]) -> None:
    """Each piece of news from storage gets a banner of its own, which stays until it is dismissed."""

    def post(message: str) -> None:
        window.banners.post(f"news: {message}", message, "bad")

    for message in early_news:
        post(message)
    news.listeners.append(post)
    window.destroyed.connect(lambda: news.listeners.remove(post))


def _recovered(opened: open_fight.OpenFight) -> str:
    if not opened.recovered:
        return ""
    if opened.path:
        return f"This fight is back as you left it, with changes that are not in {opened.path.name}."
    return "This fight is back as you left it, and has never been saved."


def _waiting() -> str:
    titles = [each.about.title for each in open_fight.unsaved_work()]
    if not titles:
        return ""
    others = f" and {len(titles) - 3} more" if len(titles) > 3 else ""
    return f"Unsaved work is waiting: {', '.join(titles[:3])}{others}."


def post_on_opening(window: "MainWindow") -> None:
    opened, banners, files = window.session.opened, window.banners, window.files
    choices = [("Open the saved version…", files.open_saved_version)] if opened.path else []
    banners.announce("recovered", _recovered(opened), "info", choices)
    show = partial(files.choose, "Unsaved work", files.unsaved)
    banners.announce("waiting", _waiting(), "info", [("Show…", show)])


def _stale_party(fight: Encounter) -> str:
    try:
        stale = parties.stale(fight) if fight.phase == "setup" else []
    except Refused as refusal:
        return str(refusal)
    return f"The party's record has a different {', '.join(who.name for who, _ in stale)}." if stale else ""


def _copy_problem(opened: open_fight.OpenFight) -> str:
    if not opened.copy_problem:
        return ""
    return f"The working copy cannot be written ({opened.copy_problem}): a crash now would lose what is not saved."


def _side_left(fight: Encounter, side: str | None) -> str:
    if not side:
        return ""
    reserves = sum(who.presence == "reserve" and who.side not in (side, "neutral") for who in fight.everyone())
    return f"{_SIDE_LEFT[side]} The other side has {reserves} in reserve." if reserves else _SIDE_LEFT[side]


def post_on_change(window: "MainWindow") -> None:
    session, banners = window.session, window.banners
    opened, run = session.opened, window.run_command
    banners.post("hint", "")
    if not opened.recovered:
        banners.post("recovered", "")

    def retry() -> None:
        opened.rewrite_copy()
        session.notify()

    end_fight = [("End fight", partial(run, "end_fight"))]
    banners.post("copy", _copy_problem(opened), "bad", [("Try again", retry), ("Save…", partial(run, "save"))])
    side = targeting.side_left(session.fight)
    banners.post("side", _side_left(session.fight, side), "good" if side == "party" else "bad", end_fight)
    refresh = [("Take them from the record", partial(run, "refresh_party"))]
    banners.post("stale", _stale_party(session.fight), "warn", refresh)
    resumed = session.fight.phase == "fighting" and not side and session.history.resumed()
    banners.post("resumed", _RESUMED if resumed else "", "warn", end_fight)
    banners.post("record", session.record_trouble, "warn", [("Overwrite the record…", window.play.force_record)])
