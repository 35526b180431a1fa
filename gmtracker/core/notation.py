"""Sheet values as people write them: `12.0`, `Yes`, `rifle (1d10+3, ranged, range 100)`."""

import re
from collections.abc import Iterator, Sequence
from typing import Any

import msgspec

from gmtracker.core.explained import minus
from gmtracker.core.fields import Field, fields_of
from gmtracker.core.limits import MAX_NOTES, Refused

_YES, _NO = {"yes", "y", "true", "1", "1.0", "x", "✓"}, {"no", "n", "false", "0", "0.0"}
_WHOLE = re.compile(r"([+-]?) ?([0-9]{1,9})(?:[.,]0{1,2}|\.0{4,})?")
_SCIENTIFIC = re.compile(r"[+-]?[0-9](\.[0-9]{1,15})?[Ee]\+?0?[0-8]")
_QUOTED = r'"(?:[^"]|"")*"'
_ITEM = re.compile(rf'\s*({_QUOTED}|[^(]*)\s*(?:\(((?:{_QUOTED}|[^)"])*)\)(.*))?', re.DOTALL)


def key(text: str) -> str:
    """A name with its case, spaces and punctuation set aside."""
    return re.sub(r"[\W_]+", "", text.casefold())


def names_of(field: Field) -> set[str]:
    return {key(name) for name in (field.name, field.label, *field.aliases)}


def _choice(field: Field, text: str) -> list[Any]:
    return [value for value, label in field.choices if key(text) in (key(str(value)), key(label))]


def _whole(field: Field, text: str) -> int:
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
            return _whole(field, text)
        case "flag":
            if (word := text.casefold()) not in _YES | _NO:
                raise Refused(f"“{text[:40]}” is neither yes nor no")
            return word in _YES
        case "choice":
            if not (found := _choice(field, text)):
                raise Refused(f"“{text[:40]}” is not one of: {', '.join(label.lower() for _, label in field.choices)}")
            return found[0]
        case "table":
            if isinstance(field.default, int) and not re.search(r"[^\W\d]", text):
                return _whole(field, text)
            return dict(_table_entry(field, part) for part in split(text.replace(";", ","), ","))
    if fault := field.past_limits(text):
        raise Refused(fault)
    return text


def _table_entry(field: Field, part: str) -> tuple[str, int]:
    match = re.fullmatch(r"(\D+?)[\s:=]*([+−-]?\d+)", part)
    if not match or not (found := _choice(field, match[1])):
        raise Refused(f"“{part[:40]}” should be one of {', '.join(n.lower() for _, n in field.choices)} and a number")
    return found[0], _whole(field, match[2])


def write_value(field: Field, value: Any) -> str:
    if field.kind == "flag":
        return "yes" if value else "no"
    if isinstance(value, dict):
        return ", ".join(f"{name.replace('_', ' ')} {value[name]}" for name, _ in field.choices if name in value)
    return "" if value is None else str(value)


def split(text: str, separators: str) -> list[str]:
    """At separators that are outside quotes and brackets."""
    pieces = re.findall(rf'(?:{_QUOTED}|\((?:{_QUOTED}|[^()"])*\)|[^{separators}])+', text)
    return [piece.strip() for piece in pieces if piece.strip()]


def quote(text: str) -> str:
    return '"' + text.replace('"', '""') + '"' if re.search(r'[;,()"\n]', text) or text != text.strip() else text


def _unquote(text: str) -> str:
    return text[1:-1].replace('""', '"') if re.fullmatch(_QUOTED, text) else text


def item_parts(text: str) -> tuple[str, list[str], list[str]]:
    """`bite (d4, 4) piercing` as its name, the parts inside the brackets, and those after them."""
    match = _ITEM.fullmatch(text) if len(text) <= MAX_NOTES else None
    if not match or not match[1].strip():
        raise Refused(f"“{text[:40]}” should be a name, with any details in brackets after it")
    return _unquote(match[1].strip()), split((match[2] or "").replace(";", ","), ","), split(match[3] or "", ",")


def _details(fields: Sequence[Field], part: str) -> Iterator[tuple[Field, Any]]:
    """`range 100`, a flag's name or a choice by itself; several may follow one another."""
    words = part.split(" ")
    while words:
        field, value, used = _leading_detail(fields, words)
        yield field, value
        words = words[used:]


def _leading_detail(fields: Sequence[Field], words: list[str]) -> tuple[Field, Any, int]:
    for length in range(min(4, len(words)), 0, -1):
        lead, rest = " ".join(words[:length]), words[length:]
        for field in fields:
            named = key(lead) in names_of(field)
            if named and field.kind == "flag":
                return field, True, length
            if named and rest and field.kind != "table":
                used = (
                    1 if field.kind == "number" or (field.kind == "choice" and _choice(field, rest[0])) else len(rest)
                )
                return field, read_value(field, _unquote(" ".join(rest[:used]))), length + used
            if field.kind == "choice" and (found := _choice(field, lead)):
                return field, found[0], length
            if field.kind == "table" and rest and _choice(field, lead):
                return field, dict([_table_entry(field, f"{lead} {rest[0]}")]), length + 1
    known = ", ".join(field.name.replace("_", " ") for field in fields)
    raise Refused(f"“{' '.join(words)[:40]}” is not understood; the details are: {known}")


def read_details(item_type: type, parts: Sequence[str]) -> dict[str, Any]:
    values: dict[str, Any] = {}
    for part in parts:
        for field, value in _details(fields_of(item_type)[1:], part):
            values[field.name] = values.get(field.name, {}) | value if isinstance(value, dict) else value
    return values


def write_details(item: Any, skip: int) -> list[str]:
    written = []
    for field in fields_of(type(item))[skip:]:
        value, name = getattr(item, field.name), field.name.replace("_", " ")
        if value != field.default:
            text = write_value(field, value)
            written.append(name if value is True else text if field.kind == "table" else f"{name} {quote(text)}")
    return written


def build(record_type: type, values: dict[str, Any]) -> Any:
    """A sheet or item, checked as it would be in a file."""
    try:
        return msgspec.convert(msgspec.to_builtins(values), record_type)
    except msgspec.ValidationError as error:
        raise Refused(str(error).partition(" - at `")[0]) from None


def known_as(name: str, known: Sequence[Any]) -> Any:
    return next((item for item in known if key(item.name) == key(name) != "" or item.name == name), None)


def read_item(item_type: type, text: str, known: Sequence[Any] = ()) -> Any:
    """`name (first field, detail, detail)`, or the name alone of one that is `known`."""
    name, inside, after = item_parts(text)
    first = fields_of(item_type)[1]
    if not inside:
        if listed := known_as(name, known):
            return listed
        raise Refused(f"“{name}” is not in the list: write its {first.label.lower()} in brackets after it")
    unnamed = re.sub(rf"(?i)^{first.name}\s+", "", inside[0])
    details = read_details(item_type, inside[1:] + after)
    return build(item_type, {"name": name, first.name: read_value(first, unnamed), **details})


def write_item(item: Any) -> str:
    first = fields_of(type(item))[1]
    value = getattr(item, first.name)
    lead = f"{first.name} {value}" if first.kind == "number" else value
    return f"{quote(item.name)} ({', '.join([lead, *write_details(item, 2)])})"
