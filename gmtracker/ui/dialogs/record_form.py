"""A dialog whose fields are fixed and read all at once, and the dialog for one weapon or spell."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

from msgspec.structs import asdict

from gmtracker.core.model.fields import Field, fields_of
from gmtracker.core.model.limits import Refused
from gmtracker.core.text import notation
from gmtracker.ui.dialogs.base import Dialog
from gmtracker.ui.dialogs.question import Question
from gmtracker.ui.forms.field_grid import FieldGrid
from gmtracker.ui.widgets.basic import Label


def _checked(field: Field, value: Any) -> Any:
    if field.kind in ("text", "code", "notes"):
        value = (value or "").strip()
    if fault := field.fault(value):
        raise Refused(fault)
    return value


class RecordForm(Dialog):
    def __init__(self, title: str, fields: Sequence[Field], values: Mapping[str, Any]) -> None:
        super().__init__(title)
        self._fields = fields
        self.values = {field.name: values.get(field.name, field.default) for field in fields}
        self.grid = FieldGrid(self._edited)
        self.grid.show_fields([(field, self.values[field.name]) for field in fields])
        self.body.addWidget(self.grid)

    def _edited(self, field: Field, value: Any) -> None:
        self.values[field.name] = value
        self.show_problem(field.past_limits(value) if isinstance(value, str) and not field.takes_dice else "")
        self.changed()

    def changed(self) -> None:
        pass

    def checked(self, names: Sequence[str] | None = None, focus_on_fault: bool = True) -> dict[str, Any]:
        """The values, or a refusal with the cursor put on the field at fault."""
        found = {}
        for field in self._fields:
            if names is None or field.name in names:
                try:
                    found[field.name] = _checked(field, self.values[field.name])
                except Refused:
                    if focus_on_fault:
                        self.grid.focus(field.name)
                    raise
        return found

    def take_focus(self) -> None:
        self.grid.focus(self._fields[0].name)


class DraftForm(RecordForm):
    """A form that is too much typing to lose to one stray Esc."""

    def __init__(self, title: str, fields: Sequence[Field], values: Mapping[str, Any]) -> None:
        super().__init__(title, fields, values)
        self._opened_with = dict(self.values)

    def has_changes(self) -> bool:
        return any(
            value != self._opened_with[name] and (value or self._opened_with[name])
            for name, value in self.values.items()
        )

    def cancel_pressed(self) -> None:
        if not self.has_changes():
            self.reject()
            return
        question = Question(
            "Discard what you typed?", "It has not been kept anywhere yet.", [("Discard", self.reject)], safe=True
        )
        question.cancel.retitle("Keep editing", "Esc")
        self.open_another(question)


class ItemDialog(DraftForm):
    width_in_ems = 48

    def __init__(self, item_type: type, item: Any, on_accept: Callable[[Any], None]) -> None:
        title = f"{'Edit' if item else 'New'} {item_type.__name__.lower()}"
        super().__init__(title, fields_of(item_type), asdict(item) if item else {})
        self._type, self._on_accept = item_type, on_accept
        self.preview = Label(font="bold", tone="info")
        self.body.addWidget(self.preview)
        self.add_button("OK", self._finish, "Enter")
        self.changed()

    def changed(self) -> None:
        try:
            self.preview.setText(str(notation.build(self._type, self.checked(focus_on_fault=False))))
        except Refused:
            self.preview.setText(" ")

    def _finish(self) -> None:
        self._on_accept(notation.build(self._type, self.checked()))
        self.accept()
