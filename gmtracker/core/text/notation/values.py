"""One field's value: `12.0`, `Yes`, `body 4, head 1`."""

import re
from collections.abc import Sized
from typing import Any

from gmtracker.core.model.fields import Field
from gmtracker.core.model.values.formatting import minus
from gmtracker.core.model.values.limits import MAX_LISTED, MAX_NAME, Refused
from gmtracker.core.text.notation.names import key, names_of
from gmtracker.core.text.notation.punctuation import QUOTED, quote, quoted, unquote

_YES, _NO = {"yes", "y", "true", "1", "1.0", "x", "✓"}, {"no", "n", "false", "0", "0.0"}
_WHOLE = re.compile(r"([+-]?) ?([0-9]{1,9})(?:[.,]0{1,2}|\.0{4,})?")
_SCIENTIFIC = re.compile(r"[+-]?[0-9](\.[0-9]{1,15})?[Ee]\+?0?[0-8]")
_OTHER_WORDS = {"chest": "body", "torso": "body", "l": "left", "r": "right"}  # as books print hit locations
_FULL_WIDTH = {0xFEE0 + ord(character): character for character in "0123456789+-"}  # as East Asian keyboards type them


def choices_named(field: Field, text: str) -> list[Any]:
    return [value for value, label in field.choices if key(text) in (key(str(value)), key(label))]


def read_whole(field: Field, text: str) -> int:
    text = text.translate(_FULL_WIDTH)
    plain = f"{float(text):.15g}" if _SCIENTIFIC.fullmatch(text) else text.replace("−", "-").replace("–", "-")
    match = _WHOLE.fullmatch(plain)
    if not match:
        raise Refused(f"“{text[:40]}” is not a whole number")
    number = int(match[1] + match[2])
    if fault := field.past_limits(number):
        raise Refused(f"{fault}, not {minus(number)}")
    return number


def read_value(field: Field, text: str) -> Any:
    text = text.strip()
    match field.kind:
        case "number":
            return read_whole(field, _without_own_name(field, text))
        case "flag":
            if (word := text.casefold()) not in _YES | _NO:
                raise Refused(f"“{text[:40]}” is neither yes nor no")
            return word in _YES
        case "choice":
            if not (found := choices_named(field, text)):
                raise Refused(f"“{text[:40]}” is not one of: {', '.join(label.lower() for _, label in field.choices)}")
            return found[0]
        case "table":
            return _read_table(field, text)
        case "words" | "names":
            return _within_limits(read_list(field, text))
    if fault := field.past_limits(text):
        raise Refused(fault)
    return text


def _within_limits(names: tuple[str, ...]) -> tuple[str, ...]:
    require_few_enough(names)
    for name in names:
        if len(name) > MAX_NAME:
            raise Refused(f"“{name[:40]}…” is too long: the limit is {MAX_NAME} characters")
    return names


def require_few_enough(listed: Sized) -> None:
    if len(listed) > MAX_LISTED:
        raise Refused(f"{len(listed):,} are too many: a list holds {MAX_LISTED} at most")


def read_list(field: Field, text: str) -> tuple[str, ...]:
    """Tags or names. One that has a separator in it is in quotes."""
    separators = r",;\s" if field.kind == "words" else ",;"
    return tuple(unquote(piece.strip()) for piece in re.findall(rf" *{QUOTED}|[^{separators}]+", text) if piece.strip())


def is_readable(field: Field, text: str) -> bool:
    try:
        read_value(field, text)
    except Refused:
        return False
    return True


def _without_own_name(field: Field, text: str) -> str:
    """`AF 3` in the column of that name is 3, and so is `3 m` in a field whose label ends in that unit."""
    if match := re.fullmatch(r"([^\W\d][^\d+−–:-]*):? ?([+−–-]?[0-9]+)", text):
        return match[2] if key(match[1]) in names_of(field) else text
    unit = field.label.partition(", ")[2]
    return text.removesuffix(unit).strip()


def _columns_named(field: Field, text: str) -> list[str]:
    """The columns of a table that a name stands for: one, a pair such as `arms`, or `all`."""
    words = [_OTHER_WORDS.get(word, word) for word in re.findall(r"[^\W_]+", text.casefold())]
    name = "".join(words)
    if name in ("all", "alllocations"):
        return [value for value, _ in field.choices]
    return choices_named(field, name) or [
        value for value, label in field.choices if name == f"{label.split()[-1]}s".lower()
    ]


def mentions_choice(field: Field, text: str) -> bool:
    return any(_columns_named(field, word) or _columns_named(field, f"{word}s") for word in text.split())


def _read_table(field: Field, text: str) -> int | dict[str, int]:
    """`body 4, head 1`, `All 2, Head 4`, `Arms, Legs 3` or `4 (Body, Arms)`. The narrower entry wins."""
    if isinstance(field.default, int):
        if key(text) == "none":
            return 0
        if not re.search(r"[^\W\d]", plain := _without_own_name(field, text)):
            return read_whole(field, plain)
    entries = _table_entries(field, text)
    if isinstance(field.default, int) and len(entries) == 1 and len(entries[0][0]) == len(field.choices):
        return entries[0][1]
    table: dict[str, int] = {}
    breadth: dict[str, int] = {}
    for columns, number in sorted(entries, key=lambda entry: len(entry[0]), reverse=True):
        for column in columns:
            if breadth.get(column) == len(columns) and table[column] != number:
                raise Refused(f"“{text[:40]}” gives {column.replace('_', ' ')} twice")
            table[column], breadth[column] = number, len(columns)
    return table


def _table_entries(field: Field, text: str) -> list[tuple[list[str], int]]:
    labels = ", ".join(label.lower() for _, label in field.choices)
    refusal = Refused(f"“{text[:40]}” should be one of {labels} and a number")
    # Names and numbers alternate, and there is nothing but punctuation at one end.
    pieces = re.split(r"([+−–-]?[0-9]+)", text)
    names, numbers = pieces[::2], pieces[1::2]
    spare = names.pop() if key(names[0]) else names.pop(0)
    if key(spare) or not numbers:
        raise refusal
    entries = []
    for name, number in zip(names, numbers, strict=True):
        groups = [_columns_named(field, part) for part in re.split(r"[,;/&]|\band\b", name) if key(part)]
        if not groups or not all(groups):
            raise refusal
        entries += [(columns, read_whole(field, number)) for columns in groups]
    return entries


def write_value(field: Field, value: Any) -> str:
    if field.kind == "flag":
        return "yes" if value else "no"
    if field.kind == "names":
        # Brackets part nothing in a list of names, so they need no quotes. A bare dash would be an empty cell.
        needs_quotes = r'[;,"\n]|\A\s|\s\Z|\A[-–— ]+\Z'
        return ", ".join(quoted(name) if re.search(needs_quotes, name) else name for name in value)
    if field.kind == "words":
        return " ".join(quoted(word) if re.search(r"\s|\A[-–—]+\Z", word) else quote(word) for word in value)
    if isinstance(value, dict):
        return ", ".join(f"{name.replace('_', ' ')} {value[name]}" for name, _ in field.choices if name in value)
    return "" if value is None else str(value)
