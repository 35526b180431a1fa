"""Decides which banners are up."""

from functools import partial
from typing import TYPE_CHECKING

from gmtracker.core import targeting
from gmtracker.core.limits import Refused
from gmtracker.storage import open_fight, parties

if TYPE_CHECKING:
    from gmtracker.ui.window import MainWindow

_SIDE_LEFT = {"party": "Only the party is left standing.", "foes": "Only the foes are left standing."}


def post_on_opening(window: "MainWindow") -> None:
    opened, banners, files = window.desk.opened, window.banners, window.files
    choices = [("Open the saved version…", files.open_saved_version)] if opened.path else []
    where = f"changes that are not in {opened.path.name}" if opened.path else "and has never been saved"
    message = f"This fight is back as you left it, {'with ' * bool(opened.path)}{where}."
    banners.announce("recovered", message * opened.recovered, "info", choices)
    titles = [each.about.title for each in open_fight.unsaved_work()]
    waiting = ", ".join(titles[:3]) + f" and {len(titles) - 3} more" * (len(titles) > 3)
    show = partial(files.choose, "Unsaved work", files.unsaved)
    banners.announce("waiting", waiting and f"Unsaved work is waiting: {waiting}.", "info", [("Show…", show)])


def _stale_party(window: "MainWindow") -> str:
    try:
        stale = parties.stale(window.desk.fight) if window.desk.fight.phase == "setup" else []
    except Refused as refusal:
        return str(refusal)
    return f"The party's record has a different {', '.join(who.name for who, _ in stale)}." if stale else ""


def post_on_change(window: "MainWindow") -> None:
    desk, banners = window.desk, window.banners
    opened, run = desk.opened, window.run_command
    banners.post("hint", "")
    if not opened.recovered:
        banners.post("recovered", "")

    def retry() -> None:
        opened.rewrite_copy()
        desk.notify()

    problem = (
        opened.copy_problem
        and f"The working copy cannot be written ({opened.copy_problem}): a crash now would lose what is not saved."
    )
    banners.post("copy", problem, "bad", [("Try again", retry), ("Save…", partial(run, "save"))])
    side = targeting.side_left(desk.fight)
    reserves = sum(who.presence == "reserve" and who.side not in (side, "neutral") for who in desk.fight.everyone())
    banners.post(
        "side",
        _SIDE_LEFT[side] + f" The other side has {reserves} in reserve." * bool(reserves) if side else "",
        "good" if side == "party" else "bad",
        [("End fight", partial(run, "end_fight"))],
    )
    banners.post("stale", _stale_party(window), "warn", [("Take them from the record", partial(run, "refresh_party"))])
    resumed = desk.fight.phase == "fighting" and not side and desk.history.resumed()
    message = "The fight has been taken up again. The party's record stays as it was until you end it." * resumed
    banners.post("resumed", message, "warn", [("End fight", partial(run, "end_fight"))])
    banners.post("record", desk.record_trouble, "warn", [("Overwrite the record…", window.play.force_record)])
