"""Taking a block's labelled numbers, and flagging each that could be wrong."""

import re
from bisect import bisect
from collections.abc import Mapping, Sequence

from gmtracker.core.model.fields import Field
from gmtracker.core.model.values.health_dice import read_health_dice
from gmtracker.core.model.values.limits import Refused
from gmtracker.core.text.block_draft import DICE, Draft, Span, one_line
from gmtracker.importing.stat_blocks.hits import Hit
from gmtracker.importing.stat_blocks.labels import MEMBER, ORDINALS

# What makes a number less than the whole story: 12/14, 12-15, 1.5, 1O, "1 5", "12 or 14", "2d6 +", "4 against arrows".
_RUNS_ON = re.compile(
    r" ?[/+x×] ?\d| ?\+|-\d| - \d|[.,]\d|(?-i:[OoIl]\b)|[¼-¾]| (?:or|to) \d| ?d\b| ?-\s?\Z| ?-\n"
    r"| \d(?:st|nd|rd|th)|[ \t]\d{1,3}(?![\w-]| ?[x×]| (?-i:[a-z])| \w{1,20} ?\()"  # but not "15 2 claws (d6, 3)"
    r"| ?(?:chapter|page) \d|\npoints"  # a page break has come between the label and its number
    r"|,? (?:vs|versus|against|if|when|while|unless|except)\b",
    re.IGNORECASE,
)


_VARIANT = re.compile(r"[*†]?\s?[(\[](?P<inside>[^()\[\]]{1,120})[)\]]")
_NO_VARIANT = re.compile(r"d\d+.*,|\(\d{1,3} ?m\)")  # a weapon, or a speed from the other column
_FOOTNOTE = re.compile(r"[*†‡]|\^\d")
# After a number that has a line to itself: another number, perhaps under a running head.
_NUMBER_BELOW = re.compile(r"\n\n?(?P<head>[^\n]{1,60}\n\n?)??(?P<number>\d)")


_SUFFIX = re.compile(r" (?:each|respectively|points|rank)\b|%|\"", re.IGNORECASE)
_FAR = 400  # of other text between one score and the next


def _whole(text: str) -> int:
    if text.casefold() in ORDINALS:
        return ORDINALS.index(text.casefold()) + 1
    digits = re.fullmatch(r"([-+]?\d+) ?(?:st|nd|rd|th)?", text, re.IGNORECASE)
    if not digits and text != "-":
        raise Refused(f"“{text}” is not a whole number")
    return int(digits[1]) if digits else 0


def _health(text: str, field: Field) -> list[int | str]:
    if re.match(DICE, text, re.IGNORECASE):
        return [read_health_dice(text)]
    numbers = [int(number) for number in re.findall(r"\d+", text)] or [0]
    if fault := field.past_limits(min(numbers)) or field.past_limits(max(numbers)):
        raise Refused(fault)
    return list(numbers)


class ScoreReader:
    def __init__(self, draft: Draft, fields: Mapping[str, Field], hits: Sequence[Hit]) -> None:
        self._draft, self._fields = draft, fields
        self._starts = {hit.start for hit in hits}
        self._places: list[int] = []  # in its group, of each health; 0 where the text does not say

    def _add_health(self, hit: Hit, values: Sequence[int | str]) -> None:
        """Two columns read across give First, Third, Second, Fourth."""
        member = MEMBER.search(self._draft.unread, max(0, hit.start - 80), hit.start)
        place = _whole(member[1]) if member else 0
        index = bisect(self._places, place) if place and all(self._places) else len(self._places)
        self._draft.health[index:index] = values
        self._places[index:index] = [place] * len(values)

    def _quote(self, hit: Hit, end: int = 0) -> str:
        return f"“{one_line(self._draft.text[hit.start : end or hit.end])[:80]}”"

    def _doubt(self, hit: Hit, values: Sequence[int | str]) -> str:
        text = self._draft.text
        if any(isinstance(value, int) and value > hit.label.usual_top for value in values):
            return "that is unusually high"
        if hit.in_row:
            return "it has a footnote" if _FOOTNOTE.match(text, hit.value.end - 1) else ""
        if hit.setting == "prose" or (hit.setting == "brackets" and hit.label.core and not hit.label.may_follow):
            return f"it stands in {'a sentence' if hit.setting == 'prose' else 'brackets'}"
        if hit.number == "-":
            return "the text gives no score" if hit.label.core and not hit.label.may_lack else ""
        if hit.value.start < hit.name.start:
            return ""
        if _RUNS_ON.match(text, hit.end) and hit.end + 1 not in self._starts:
            return f"the text goes on: {self._quote(hit, hit.end + 16)}"
        written = text[hit.name.end : hit.end]
        below = _NUMBER_BELOW.match(text, hit.end)
        next_number = below and not {below.start("head"), below.start("number")} & self._starts

        if ("\n\n" in written and ":" not in written) or "\n\n" in hit.number or ("\n" in written and next_number):
            return "it may be a page number"
        variant = _VARIANT.match(text, hit.end)
        is_label = variant and variant.start("inside") in self._starts and not re.search("[,;]", variant["inside"])
        if variant and hit.label.kind == "health" and re.fullmatch(DICE, variant["inside"]):
            return ""  # the dice that it was rolled from
        if variant and re.search(r"\d", variant["inside"]) and not is_label and not _NO_VARIANT.search(variant[0]):
            return f"the text has a variant: {self._quote(hit, variant.end())}"
        return "it has a footnote" if _FOOTNOTE.match(text, hit.end) else ""

    def _take(self, hit: Hit, keep: bool) -> None:
        draft = self._draft
        if hit.in_row:
            draft.mark(*hit.name)
            draft.mark(*hit.value)
            if keep:
                draft.remarks.append(f"{draft.text[slice(*hit.name)]} {draft.text[slice(*hit.value)]}")

        elif keep or hit.setting == "prose":
            draft.mark(hit.start, hit.end)
        else:
            suffix = _SUFFIX.match(draft.text, hit.end)
            member = MEMBER.search(draft.unread, max(0, hit.start - 80), hit.start)
            start = member.start() if member and hit.label.kind == "health" else hit.start
            draft.take(start, suffix.end() if suffix else hit.end)

    def read(self, hit: Hit, previous: Hit | None = None) -> None:
        draft, key = self._draft, hit.label.key
        field = self._fields.get(key)
        is_new = key not in draft.found
        if hit.row:
            draft.bonuses += hit.row.bonuses
            if hit.row.doubt:
                draft.flag("", f"Check the row of scores: {hit.row.doubt}.")
            else:
                draft.take(*hit.row.span)

        if not hit.number:
            return
        if is_new:
            draft.found[key], draft.labels[key] = hit.value, hit.name
        if not field or hit.label.kind == "figure":
            if hit.in_row:
                self._take(hit, keep=True)

            return
        try:
            is_health = hit.label.kind == "health"
            values = _health(hit.number, field) if is_health else [_whole(hit.number)]
            if not is_health and (fault := field.past_limits(values[0])):
                raise Refused(fault)
        except Refused as refusal:
            draft.flag(key, f"{field.label} cannot be read from {self._quote(hit)}: {refusal}.")
            return
        if is_health:
            self._add_health(hit, values)
        elif draft.values.setdefault(key, values[0]) != values[0]:
            draft.flag(key, f"{field.label} is given as {draft.values[key]} and as {values[0]}: the first was taken.")
            return
        doubt = self._doubt(hit, values)
        if previous and previous.label.kind != "section" and hit.start - previous.end > _FAR:
            doubt = doubt or "it stands far from the other scores"
        if doubt:
            draft.flag(key, f"{field.label} was read as {', '.join(map(str, values[:12]))}, but {doubt}.")
        remark = _VARIANT.match(draft.text, hit.end)
        is_described = not hit.in_row and remark is not None and remark.start("inside") not in self._starts
        self._take(hit, keep=bool(doubt) or is_described)

    def read_section(self, hit: Hit, span: Span) -> None:
        if hit.label.key in self._draft.found:
            if hit.label.key in self._fields:
                self._draft.flag(hit.label.key, f"{self._quote(hit)} comes twice: the second is in the notes.")
            return
        self._draft.found[hit.label.key], self._draft.labels[hit.label.key] = span, Span(hit.start, span.start)
