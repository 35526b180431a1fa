"""The side panel: this turn's notes, above the inspector or the forecast."""

from typing import TYPE_CHECKING

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFrame, QStackedWidget

from gmtracker.ui.desk import Desk
from gmtracker.ui.panels.inspector import Inspector, opening
from gmtracker.ui.theme import theme
from gmtracker.ui.widgets import STRETCH, Button, Label, Tinted, column, row

if TYPE_CHECKING:
    from gmtracker.ui.panels.forecast import ForecastPanel


class SidePanel(QFrame):
    def __init__(self, desk: Desk) -> None:
        super().__init__()
        self.setObjectName("card")
        self._desk = desk
        self.inspector = Inspector()
        self.forecast: ForecastPanel | None = None
        self._pages = QStackedWidget()
        self._pages.addWidget(self.inspector)
        self._tabs = [
            Button("Inspector", lambda: self.show_forecast(False)),
            Button("Forecast", lambda: self.show_forecast(True)),
        ]
        for tab in self._tabs:
            tab.slim = True
            tab.setCheckable(True)
            tab.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self._tabs[0].setChecked(True)
        self._turn_title, self.turn_notes = Label(font="bold", tone="info"), Label()
        self._turn_box = Tinted(column(self._turn_title, self.turn_notes, spacing=0.15, margin=0.5), "info")
        top = column(row(*self._tabs, STRETCH, spacing=0.3), self._turn_box, spacing=0.4, margin=0.5)
        top.setContentsMargins(theme.px(0.55), theme.px(0.5), theme.px(0.55), 0)
        self.setLayout(layout := column(top, self._pages, spacing=0, margin=0.15))
        layout.setStretch(1, 1)
        self.setMinimumWidth(theme.px(14))
        self._subject: str | None = None
        self._turn: tuple[str | None, int] | None = None

    @property
    def forecasting(self) -> bool:
        return self._pages.currentWidget() is self.forecast

    def show_forecast(self, shown: bool) -> None:
        if shown and not self.forecast:
            from gmtracker.ui.panels.forecast import ForecastPanel

            self.forecast = ForecastPanel(self._desk)
            self._pages.addWidget(self.forecast)
        self._pages.setCurrentIndex(int(shown))
        for index, tab in enumerate(self._tabs):
            tab.setChecked(index == shown)

    def inspect(self, subject: str | None) -> None:
        """Shows whoever was last selected or given the turn."""
        fight = self._desk.fight
        self._subject = subject if subject in fight.combatants else fight.turn
        self.inspector.inspect(fight, self._subject)

    def follow(self) -> None:
        fight = self._desk.fight
        moved, self._turn = (fight.turn, fight.round) != self._turn, (fight.turn, fight.round)
        self.inspect(None if moved else self._subject)
        lines = []
        if fight.turn and fight.phase != "ended":
            who = fight[fight.turn]
            lines = [*fight.rules.turn_reminders(who), *filter(None, [opening(who.notes)])]
            self._turn_title.setText(f"On {who.name}'s turn")
        self.turn_notes.setText("\n".join(lines))
        self._turn_box.setVisible(bool(lines))
        if self.forecast:
            self.forecast.follow()
