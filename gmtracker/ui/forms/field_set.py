"""Fields that are known beforehand, and are read all at once."""

from collections.abc import Callable, Collection, Mapping, Sequence
from typing import Any

from msgspec.structs import replace
from PySide6.QtCore import Signal

from gmtracker.core.model.fields import Field
from gmtracker.core.model.values.limits import Refused
from gmtracker.ui.forms.field_grid import FieldGrid

Hidden = Callable[[Mapping[str, Any]], Collection[str]]  # the names of the fields to hide, given all the values


def _checked(field: Field, value: Any) -> Any:
    if field.kind in ("text", "code", "notes"):
        value = (value or "").strip()
    if fault := field.fault(value):
        raise Refused(fault)
    return value


class FieldSet(FieldGrid):
    """A hidden field keeps the value that it came with."""

    edited = Signal(str)  # with what is wrong with the text that was just typed, if anything

    def __init__(self, fields: Sequence[Field], values: Mapping[str, Any], hidden: Hidden = lambda values: ()) -> None:
        super().__init__(self._take)
        self._all, self._hidden = fields, hidden
        self.values = {field.name: values.get(field.name, field.default) for field in fields}
        self._opened_with = dict(self.values)
        self._left_out: Collection[str] = hidden(self.values)
        self._show()

    def _show(self) -> None:
        shown, starts_row = [], False
        for field in self._all:
            starts_row = starts_row or field.new_row
            if field.name not in self._left_out:
                shown.append((replace(field, new_row=starts_row), self.values[field.name]))
                starts_row = False
        self.show_fields(shown)

    def _take(self, field: Field, value: Any) -> None:
        self.values[field.name] = value
        if (left_out := self._hidden(self.values)) != self._left_out:
            self._left_out = left_out
            self._show()
        self.edited.emit(field.past_limits(value) if isinstance(value, str) and not field.takes_dice else "")

    def checked(self, names: Collection[str] | None = None, focus_on_fault: bool = True) -> dict[str, Any]:
        """The values, or a refusal with the cursor put on the field at fault."""
        found = {}
        for field in self._all:
            if names is not None and field.name not in names:
                continue
            if field.name in self._left_out:
                found[field.name] = self._opened_with[field.name]
                continue
            try:
                found[field.name] = _checked(field, self.values[field.name])
            except Refused:
                if focus_on_fault:
                    self.focus(field.name)
                raise
        return found

    def has_changes(self) -> bool:
        return any(
            value != self._opened_with[name] and (value or self._opened_with[name])
            for name, value in self.values.items()
        )
