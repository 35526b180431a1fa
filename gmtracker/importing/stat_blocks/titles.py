"""The name of a block, and how many creatures it stands for."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from gmtracker.core.model.values.limits import MAX_NAME
from gmtracker.core.text.block_draft import COUNT, Span, count_of, one_line
from gmtracker.core.text.block_phrases import singular

LOOKS_BACK = 4_000  # a bestiary puts a description between the name and the scores
_SMALL_WORDS = ("of", "the", "and", "in", "de", "von", "van", "a", "an", "with", "or")
_HEADINGS = r"(?:main |combat |game )?(?:profi ?le|stat(?:istic)?s|stat ?block|characteristics|description|edit)"
_HEADING_AFTER = re.compile(rf"(?:\A|[ :-]{{1,3}}){_HEADINGS}\Z", re.IGNORECASE)
# Page numbers and running heads: "Page 47", "47 Bestiary", "Chapter XIV: Adversaries", "XIV: Adversaries".
_FURNITURE = re.compile(
    r"(?i:\b(?:page \d|chapter|appendix|bestiary|adversaries|rulebook|book (?:\d|one|two)|dragon warriors|order ?#))"
    r"|\A[IVX]{1,5}:|\A\d{2,3}\t|\t\d{1,3}\Z|\A\d{3} | \d{3}\Z|©|www\.|http"
    r"|(?i:\A(?:stat|statistic|characteristic|ability|attribute|score|field|property|key)s?\t)"  # a table's headings
)
_GROUPS = {"pair": 2, "couple": 2, "trio": 3, "dozen": 12}
# "Three", "2 x", "A pack of six", "A pair of"
_COUNT_BEFORE = re.compile(
    rf"(?:the |his |her |its |their |an? (?:\w{{1,12}} of )?)?({COUNT}|{'|'.join(_GROUPS)})"
    r"(?P<times> ?[x×] | ?×)?(?(times)| (?:of )?)(?=[^\W\d])",
    re.IGNORECASE,
)
_COUNT_AFTER = re.compile(rf" ?[(\[](?:[x×] ?)?({COUNT})(?: ?[x×])?[)\]]|,? [x×] ?(\d{{1,4}})\b", re.IGNORECASE)
_KEY_NUMBER = re.compile(r"[A-Z]?\d{1,3}[a-z]?[.):] ")  # of a room, or in a list
_NAME_ENDS = re.compile(r" ?[(\[\t]|[,:;] | - |\^")
_KIND_AFTER = re.compile(r", [A-Z][A-Za-z]{1,15}")  # "Bear, Cave"
_LAST_CLAUSE = re.compile(r"(?:(?<!\b[A-Z][a-z])[.!?]|[\t;]|\)(?= [A-Z\d])|\d(?:st|nd|rd|th|m)\b)[\"”]? ?(?=\S)")
_REMARK_AFTER = re.compile(r"(?<=[^\W\d]) \([^()]{1,60}\)\Z")  # "Ogre (7th rank; asleep)"
_CAPITALISED_END = re.compile(r"(?:\b[A-Z][\w'’-]{0,30} ?){1,5}\Z")
# "In the cellar lurk three giant rats", "The ogre has"
_SUBJECT = re.compile(
    rf"\b(?:(?P<count>{COUNT})|an?|the|each) "
    rf"(?P<name>(?:(?!(?:an?|the|{COUNT}|has|have|is|are)\b)[\w'’-]{{1,30}} ?){{1,3}})"
    r"(?:has|have|is|are)?(?: an?)?\Z",
    re.IGNORECASE,
)


class Title(NamedTuple):
    name: str
    how_many: int | None
    span: Span  # what need not be kept in the notes
    start: int  # of the block
    is_sure: bool = True


def _is_capitalised(name: str) -> bool:
    return all(not word[0].islower() or word in _SMALL_WORDS for word in name.split())


def _tidy(name: str, count: int | None) -> str:
    name = one_line(name).strip("\"'“”*†")
    if name.isupper() or re.search(r"\b[a-z]+[A-Z]", name):  # capitals, or small capitals as a PDF gives them
        words = ["-".join(part.capitalize() for part in word.split("-")) for word in name.split()]
        name = " ".join(word.lower() if word.lower() in _SMALL_WORDS else word for word in words)
    if count and count > 1:
        name = singular(name)
    return (name[:1].upper() + name[1:])[:MAX_NAME]


def read_title(line: str, start: int, not_names: Sequence[str]) -> Title | None:
    """If the line is short and could be a name: "Three BOG REAVERS", "Ditch rat (x2):", "Sir Odo, a knight"."""
    line = line.rstrip(" \t:-,;([")
    key = _KEY_NUMBER.match(line)
    before = _COUNT_BEFORE.match(line, key.end() if key else 0)
    lead = before or key
    first = lead.end() if lead else 0
    after = _COUNT_AFTER.search(line, first)
    ending = _NAME_ENDS.search(line, first)
    if ending and _KIND_AFTER.fullmatch(line, ending.start()) and line[ending.end() :].casefold() not in not_names:
        ending = None
    end = min(match.start() if match else len(line) for match in (after, ending))
    name = _HEADING_AFTER.sub("", line[first:end]).removesuffix(".")
    is_name = (
        re.match(r"[\"'“]?[^\W\d_]", name) and len(name.split()) <= 6 and not re.search(r"[.!?=] |\dd\d", name[4:])
    )
    if not is_name or _FURNITURE.search(line) or name.casefold() in not_names or len(name) > 2 * MAX_NAME:
        return None
    count = None
    if after:
        count = count_of(after[1] or after[2])
        end = after.end() if after.start() == end else end
    elif before:
        count = _GROUPS.get(before[1].casefold()) or count_of(before[1])
        if not (before[1].isdecimal() or singular(name) != name or count == 1):  # "Three Finger Jack"
            name, count = f"{before[0]}{name}", None
    is_marked = bool(after or (before and before["times"]))
    is_sure = count is None or is_marked or count == 1 or (singular(name) != name and count <= 20)
    return Title(_tidy(name, count), count, Span(start + (key.end() if key else 0), start + end), start, is_sure)


def _on_the_same_line(text: str, start: int, end: int, not_names: Sequence[str]) -> Title | None:
    """What stands before the first label, which may be the end of a sentence or of the block before."""
    start = max(start, end - 200)
    line = text[start:end].rstrip(" \t:-,;([")
    remark = _REMARK_AFTER.search(line)
    if breaks := list(_LAST_CLAUSE.finditer(line, 0, remark.start() if remark else len(line))):
        start, line = start + breaks[-1].end(), line[breaks[-1].end() :]
    stripped = line.lstrip(" ,;.)]")
    start, line = start + len(line) - len(stripped), stripped
    place, colon, dwellers = line.rpartition(": ")  # "Guard room: 4 goblins"
    counted = read_title(dwellers, start + len(place + colon), not_names) if colon else None
    if counted and counted.how_many and counted.is_sure:
        return counted._replace(start=start)
    title = read_title(line, start, not_names)
    is_sentence = (
        re.search(r"\b(?:is|are|has|have|an?|Their|His|Her|Its|lurks?|waits?|stands?)\b", title.name) if title else True
    )
    if not is_sentence and not (line[0].islower() and _CAPITALISED_END.search(line)):
        return title
    if subject := _SUBJECT.search(line):
        count = count_of(subject["count"]) if subject["count"] else None
        return Title(_tidy(subject["name"], count), count, Span(start, start), start, is_sure=False)
    if (capitalised := _CAPITALISED_END.search(line)) and capitalised.start():
        title = read_title(capitalised[0], start + capitalised.start(), not_names)
    return title and title._replace(is_sure=False)


def _on_its_own_line(line: str, start: int, line_above: str, not_names: Sequence[str]) -> Title | None:
    if len(line) > 120 or re.search(r"[,;]\Z|\w: \S|\bd\d|\dd\d", line) or line.count(")") > line.count("("):
        return None
    title = read_title(line, start, not_names)
    if not title:
        return None
    name = _HEADING_AFTER.sub("", line[title.span.start - start : title.span.end - start])
    if _is_capitalised(name):
        return None if line.endswith(".") and not line.isupper() else title
    ends_a_sentence = line.endswith((".", "!", "?", "”")) or (
        re.search(r"[a-z,]\Z", line_above) and len(line_above) > 40
    )
    is_long = len((title.name if title.how_many else line).split()) > 5
    return None if ends_a_sentence or is_long else title


def find_title(text: str, start: int, end: int, not_names: Sequence[str]) -> Title | None:
    """The nearest before `end`, and not before `start`."""
    start = max(start, end - LOOKS_BACK)
    *lines, last = text[start:end].split("\n")
    position = end - len(last)
    inline = _on_the_same_line(text, position, end, not_names) if last.strip() else None
    if inline and inline.is_sure:
        return inline
    if start and text[start - 1] != "\n":
        lines = lines[1:]  # the rest of a line that belongs to something else
    found: Title | None = None
    for index in reversed(range(len(lines))):
        position -= len(lines[index]) + 1
        if not lines[index]:
            continue
        title = _on_its_own_line(lines[index], position, lines[index - 1] if index else "", not_names)
        if found:  # it was not capitalised, so it may be a line of description under the name
            return title if title and _is_capitalised(lines[index]) and lines[index + 1] else found
        if title and (_is_capitalised(title.name) or title.how_many):
            return title
        if inline:
            break
        found = title
    return found or inline
