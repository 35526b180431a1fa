"""The side panel: this turn's notes, above the inspector or the forecast."""

from typing import TYPE_CHECKING

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFrame, QScrollArea, QStackedWidget

from gmtracker import rulesets
from gmtracker.session.session import Session
from gmtracker.ui.panels.inspector import Inspector, notes_excerpt
from gmtracker.ui.widgets.basic import STRETCH, Button, Label, Tinted, column, row
from gmtracker.ui.widgets.theme import theme

if TYPE_CHECKING:
    from gmtracker.ui.panels.forecast import ForecastPanel


_INSPECTOR_PAGE, _FORECAST_PAGE = 0, 1


class SidePanel(QFrame):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self.setObjectName("card")
        self._session = session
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
        layout = column(top, self._pages, spacing=0, margin=0.15)
        self.setLayout(layout)
        layout.setStretch(1, 1)
        self.setMinimumWidth(theme.px(14))
        self._acted_early = False
        self._turn: object = None

    @property
    def forecasting(self) -> bool:
        return self._pages.currentIndex() == _FORECAST_PAGE

    def show_forecast(self, shown: bool) -> None:
        if shown and not self.forecast:
            from gmtracker.ui.panels.forecast import ForecastPanel

            self.forecast = ForecastPanel(self._session)
            scroller = QScrollArea()  # for large text
            scroller.setWidget(self.forecast)
            scroller.setWidgetResizable(True)
            scroller.setObjectName("bare")
            scroller.setFocusPolicy(Qt.FocusPolicy.NoFocus)
            self.forecast.setAutoFillBackground(False)
            self._pages.addWidget(scroller)
        page = _FORECAST_PAGE if shown else _INSPECTOR_PAGE
        self._pages.setCurrentIndex(page)
        for index, tab in enumerate(self._tabs):
            tab.setChecked(index == page)

    def inspect(self, selected: str | None) -> None:
        """Whoever is selected, or else has the turn: the same one that Edit would take."""
        fight = self._session.fight
        self.inspector.inspect(fight, selected if selected in fight.combatants else fight.turn)

    def follow(self, selected: str | None) -> None:
        fight = self._session.fight
        self.inspect(selected)
        turn = self._session.opened, fight.turn, fight.round
        if turn != self._turn:  # asked as the turn begins, so their own attack is no news
            self._turn = turn
            self._acted_early = bool(fight.turn and self._session.history.has_attacked(fight.turn))
        lines: list[str] = []
        if fight.turn and fight.phase != "ended":
            who = fight[fight.turn]
            lines += rulesets.of(fight.rules).display.turn_reminders(who, fight.options)
            if who.notes:
                lines.append(notes_excerpt(who.notes))
            if self._acted_early:
                lines.append("Has already attacked in this round.")

            self._turn_title.setText(f"On {who.name}'s turn")
        self.turn_notes.setText("\n".join(lines))
        self._turn_box.setVisible(bool(lines))
        if self.forecast:
            self.forecast.follow()
