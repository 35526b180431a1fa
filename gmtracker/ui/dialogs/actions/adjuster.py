"""Halving, doubling or cancelling damage before it is applied. It is one small button until the GM wants it."""

from collections.abc import Callable
from typing import Any

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QBoxLayout

from gmtracker.core.engine.adjustments import Adjustments
from gmtracker.core.engine.step import Encounter
from gmtracker.core.forms.shared.adjustment_form import AdjustmentForm
from gmtracker.core.model.fields import Field
from gmtracker.ui.forms.field_grid import FieldGrid
from gmtracker.ui.keyboard.keys import keys
from gmtracker.ui.widgets.basic import slim_button


class Adjuster(FieldGrid):
    opened = Signal()

    def __init__(
        self, fight: Encounter, adjustments: Adjustments, changed: Callable[[], None], button_place: QBoxLayout
    ) -> None:
        super().__init__(self._answered)
        self._form, self._adjustments, self._resolve_again = AdjustmentForm(fight, adjustments), adjustments, changed
        self._is_open = False
        self.button = slim_button("Adjust damage", self._open, keys.label("adjust_damage"))
        button_place.addWidget(self.button)

    def _open(self) -> None:
        self._is_open = True
        self.follow(resolved=True)
        self.focus(self.fields()[0].name)
        self.opened.emit()

    def _answered(self, field: Field, value: Any) -> None:
        self._form.answer(field, value)
        self._resolve_again()

    def follow(self, resolved: bool) -> None:
        """Once open it stays so, even if an adjustment has called for another die."""
        has_damage = bool(self._adjustments.reached)
        self.button.setVisible(has_damage and resolved and not self._is_open)
        if self._is_open:
            self.show_fields(self._form.fields())
        self.setVisible(has_damage and self._is_open)
