"""Puts up the banners about the open fight, each with the buttons that deal with it."""

from collections.abc import Callable
from functools import partial

from gmtracker.core.engine import targeting
from gmtracker.session import notice_texts
from gmtracker.session.session import Session
from gmtracker.storage import news
from gmtracker.storage.open_fight import OpenFight
from gmtracker.ui.commands.fight import FightCommands
from gmtracker.ui.commands.files import FileCommands
from gmtracker.ui.panels.banners import Banners


def follow_storage(banners: Banners, early_news: list[str]) -> None:
    """Each piece of news from storage gets a banner of its own, which stays until it is dismissed."""

    def post(message: str) -> None:
        banners.post(f"news: {message}", message, "bad")

    for message in early_news:
        post(message)
    news.listeners.append(post)
    banners.destroyed.connect(lambda: news.listeners.remove(post))


class Notices:
    def __init__(
        self,
        session: Session,
        banners: Banners,
        run_command: Callable[[str], None],
        files: FileCommands,
        fight: FightCommands,
    ) -> None:
        self._session, self._banners, self._run_command = session, banners, run_command
        self._file_commands, self._fight_commands = files, fight
        self._last_opened: OpenFight | None = None

    def follow(self) -> None:
        if self._session.opened is not self._last_opened:
            self._last_opened = self._session.opened
            self._post_on_opening()
        self._post_on_change()

    def _post_on_opening(self) -> None:
        opened, files = self._session.opened, self._file_commands
        choices = [("Open the saved version…", files.open_saved_version)] if opened.path else []
        self._banners.announce("recovered", notice_texts.recovered(opened), "info", choices)
        self._banners.announce("waiting", notice_texts.unsaved_work(), "info", [("Show…", files.choose_unsaved_work)])

    def _post_on_change(self) -> None:
        session, fight, post = self._session, self._session.fight, self._banners.post
        post("hint", "")
        if not session.opened.recovered:
            post("recovered", "")
        save = ("Save…", partial(self._run_command, "save"))
        end_fight = ("End fight", partial(self._run_command, "end_fight"))
        refresh_party = ("Take them from the record", partial(self._run_command, "refresh_party"))
        overwrite = ("Overwrite the record…", self._fight_commands.overwrite_record)
        side = targeting.side_left(fight)
        post(
            "copy", notice_texts.copy_problem(session.opened), "bad", [("Try again", session.retry_working_copy), save]
        )
        post("side", notice_texts.side_left(fight, side), "good" if side == "party" else "bad", [end_fight])
        post("stale", notice_texts.outdated_party(fight), "warn", [refresh_party])
        post("resumed", notice_texts.resumed(session.history, side), "warn", [end_fight])
        post("record", session.record_problem, "warn", [overwrite])
