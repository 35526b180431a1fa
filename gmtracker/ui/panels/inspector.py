"""Explains one combatant's numbers term by term, and says what is coming up."""

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QTextBrowser

from gmtracker import rulesets
from gmtracker.core.engine.step import Encounter
from gmtracker.core.model.encounter import Combatant
from gmtracker.core.model.formatting import isolated
from gmtracker.core.text import display
from gmtracker.core.text.display import Upcoming
from gmtracker.ui.widgets.text import explained_rows, html
from gmtracker.ui.widgets.theme import theme

_MAX_OTHERS = 6


def notes_excerpt(notes: str) -> str:
    """As much of someone's notes as is shown on their turn. The inspector has the rest."""
    start = "\n".join(notes[:300].splitlines()[:6])
    return notes if start == notes else f"{start}…"


class Inspector(QTextBrowser):
    def __init__(self) -> None:
        super().__init__()
        self.setAccessibleName("Inspector")
        self.setOpenLinks(False)
        self.document().setDocumentMargin(theme.px(0.6))
        self._shown: tuple[str, str | None] = ("", None)  # a page, and whose it is
        self._wanted: tuple[str, str | None] = self._shown
        self._names: dict[str, str] = {}
        self._upcoming: dict[str, tuple[object, list[Upcoming]]] = {}

    def _coming_up(self, fight: Encounter, who: Combatant) -> list[Upcoming]:
        """Kept between actions, because a crowd's would take longer than a frame."""
        key = (who, fight.options, fight.phase, fight.round, fight.order)
        if who.id not in self._upcoming or self._upcoming[who.id][0] != key:
            self._upcoming[who.id] = key, display.coming_up(rulesets.of(fight.rules).display, fight, who)
        return self._upcoming[who.id][1]

    def _coming_up_box(self, fight: Encounter, who: Combatant) -> str:
        lines = [html(each.text) for each in self._coming_up(fight, who)]
        others = [
            (other, each)
            for other in fight.everyone()
            if other is not who
            for each in self._coming_up(fight, other)
            if each.soon
        ]
        lines += [
            html(f"{isolated(other.name)}: ", bold=True, small=True) + html(each.text, small=True)
            for other, each in others[:_MAX_OTHERS]
        ]
        if len(others) > _MAX_OTHERS:
            lines.append(
                html(f"And {len(others) - _MAX_OTHERS} more: select someone to see theirs.", "faint", small=True)
            )
        body = "".join(f'<p style="margin: 3px 0 0 0">{line}</p>' for line in lines)
        tint = theme.hex["warn_tint"]
        if not body:
            return ""
        return (
            f'<table width="100%" cellpadding="8" cellspacing="0" bgcolor="{tint}" style="margin-top: 8px">'
            f"<tr><td>{html('Coming up', 'warn', bold=True)}{body}</td></tr></table>"
        )

    def _page(self, fight: Encounter, who: Combatant) -> str:
        rules = fight.rules
        title = f'<div style="font-size: {theme.font["heading"].pointSizeF():.1f}pt">{html(who.name, bold=True)}</div>'
        remarks = [html(rulesets.of(rules).display.describe(who.sheet), "faint", small=True)]
        shown_in_turn_box = who.id == fight.turn and notes_excerpt(who.notes) == who.notes
        if who.notes and not shown_in_turn_box:
            remarks.append(html(who.notes, small=True))

        rule = f'<tr><td colspan="2" style="font-size: 2px; border-bottom: 1px solid {theme.hex["line"]}"></td></tr>'
        numbers = rule.join(
            explained_rows(explained) for explained in rulesets.of(rules).display.explain(who, fight.options)
        )
        table = (
            f'<table width="100%" cellpadding="1" style="margin-top: 8px; border-collapse: collapse">{numbers}</table>'
        )
        return title + "".join(f"<div>{remark}</div>" for remark in remarks) + self._coming_up_box(fight, who) + table

    def inspect(self, fight: Encounter, subject: str | None) -> None:
        names = {who.id: who.name for who in fight.combatants.values()}
        if names != self._names:  # one's lines may name another
            self._names, self._upcoming = names, {}
        nobody = html("Select someone in the list to see where each of their numbers comes from.", "faint")
        page = self._page(fight, fight[subject]) if subject else nobody
        self._wanted = page, subject
        QTimer.singleShot(0, self, self._lay_out)  # once for an attack and the turn that it passes

    def _lay_out(self) -> None:
        if self._wanted != self._shown:
            scrolled = self.verticalScrollBar().value() if self._wanted[1] == self._shown[1] else 0
            self._shown = self._wanted
            self.setHtml(self._shown[0])
            self.verticalScrollBar().setValue(scrolled)
