"""Text that a spreadsheet would take for something else: a formula, or one of its errors."""

import re

from gmtracker.importing.grid import Unreadable, error_cell

_FORMULA = re.compile(r"[=+\-@]")
# In any language: #REF!, #DIV/0!, #NAME?, #¡VALOR!, #ССЫЛКА!; then those with no such ending.
_ERROR = re.compile(
    r"#[¡¿]?[^\W\da-z][^\sa-z]{0,20}(?: [^\sa-z]{1,12})?[!?]"
    r"|#(?:N/[A-Z]|N/B|NV|N\.D\.?|Н/Д|SAKNAS|PUUTTUU|I/T|GETTING_DATA|#{2,})"  # noqa: RUF001
    r"|(?:Err|Fehler|Erreur) ?: ?[57][0-9]{2}"
)


def _needs_guard(text: str) -> bool:
    text = text.lstrip("'")
    return bool(_FORMULA.match(text) or _ERROR.fullmatch(text))


def guarded(text: str) -> str:
    """With an apostrophe in front, if that is what keeps it text."""
    is_number = re.fullmatch(r"-[0-9]+", text)
    return f"'{text}" if _needs_guard(text) and not is_number else text


def cleaned(cell: str) -> str:
    """Without stray spaces or a guarding apostrophe. An error that was saved as text is `Unreadable` again."""
    if not cell or isinstance(cell, Unreadable):
        return cell
    text = cell.replace("\r\n", "\n").replace("\r", "\n").replace("\xa0", " ").strip().strip("\ufeff\u200b")
    if _ERROR.fullmatch(text):
        return error_cell(text)
    return text.removeprefix("'") if _needs_guard(text) else text
