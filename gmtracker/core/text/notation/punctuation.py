"""Quotes, brackets and separators."""

import re

from gmtracker.core.model.values.limits import MAX_NOTES, Refused

QUOTED = r'"(?:[^"]|"")*"'
INNER_BRACKETS = r'\([^()"]*\)'  # among an item's details: Blast (4)
_ITEM = re.compile(rf'\s*({QUOTED}|[^(]*)\s*(?:\(((?:{QUOTED}|{INNER_BRACKETS}|[^)"])*)\)(.*))?', re.DOTALL)


def split(text: str, separators: str) -> list[str]:
    """At separators that are outside quotes and brackets."""
    pieces = re.findall(rf'(?:{QUOTED}|\((?:{QUOTED}|{INNER_BRACKETS}|[^()"])*\)|[^{separators}])+', text)
    return [piece.strip() for piece in pieces if piece.strip()]


def quoted(text: str) -> str:
    return '"' + text.replace('"', '""') + '"'


def quote(text: str) -> str:
    if re.search(r'[;,()"\n]', text) or text != text.strip():
        return quoted(text)
    return text


def unquote(text: str) -> str:
    return text[1:-1].replace('""', '"') if re.fullmatch(QUOTED, text) else text


def item_parts(text: str) -> tuple[str, list[str], list[str]]:
    """`bite (d4, 4) piercing` as its name, the parts inside the brackets, and those after them."""
    match = _ITEM.fullmatch(text) if len(text) <= MAX_NOTES else None
    if not match or not match[1].strip():
        raise Refused(f"“{text[:40]}” should be a name, with any details in brackets after it")
    inside, after = split(match[2] or "", ",;"), split(match[3] or "", ",")
    if after and not inside:
        raise Refused(f"“{text[:40]}” has nothing in its brackets")
    return unquote(match[1].strip()), inside, after
