"""Text that a spreadsheet would take for something else: a formula, or one of its errors."""

import re
import unicodedata

from gmtracker.importing.grid import Unreadable, error_cell

_FORMULA = re.compile(r"[=+\-@]")
# A terminal's colour codes, control characters other than tab and line break, and marks of no width.
_INVISIBLE = re.compile(r"\x1b\[[0-9;]*m|[\x00-\x08\x0e-\x1f\x7f\u200b\ufeff]")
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
    """Without stray spaces, invisible characters or a guarding apostrophe. An error saved as text is `Unreadable`."""
    if not cell or isinstance(cell, Unreadable):
        return cell
    text = cell.replace("\r\n", "\n").replace("\r", "\n").replace("\xa0", " ")
    text = unicodedata.normalize("NFC", _INVISIBLE.sub("", text)).strip()
    if _ERROR.fullmatch(text):
        return error_cell(text)
    return text.removeprefix("'") if _needs_guard(text) else text
