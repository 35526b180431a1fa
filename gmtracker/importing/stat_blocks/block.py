"""Making one creature's sheet, notes and flags from its share of the text."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

from msgspec.structs import asdict

from gmtracker import rulesets
from gmtracker.core.engine.step import AnyRules, new_combatant
from gmtracker.core.model.encounter import Combatant
from gmtracker.core.model.fields import fields_of
from gmtracker.core.model.values.dice import DiceSource, Roll, RollRequest, parse_dice
from gmtracker.core.model.values.health_dice import average_health, read_health_dice
from gmtracker.core.model.values.limits import MAX_NOTES, Refused
from gmtracker.core.text import notation
from gmtracker.core.text.block_draft import TAKEN, Draft, Flag, Span, one_line
from gmtracker.core.text.block_format import BlockFormat
from gmtracker.core.text.block_phrases import singular
from gmtracker.importing.stat_blocks.cleaning import with_plain_dashes
from gmtracker.importing.stat_blocks.hits import Hit
from gmtracker.importing.stat_blocks.labels import MEMBER, NAME
from gmtracker.importing.stat_blocks.scores import ScoreReader
from gmtracker.importing.stat_blocks.splitting import Cut

UNNAMED = "Creature"
_READ_BEFORE, _READ_IN_ALL = 4_000, 12_000  # characters before a block's first label, and in the whole of it
# A blank line, unless a page break has cut the sentence; or a line that has a label of its own, or is a footnote.
_SECTION_ENDS = re.compile(r"(?<![,;(])\n\n(?![a-z(]|\d{1,3}\n)|\n(?=[A-Z][\w '’-]{1,30}:|[†‡*])|(?<=\.) (?=[†‡*])")
_SCORES_END = re.compile(r"\n\n(?![^\n.(]{1,30}\((?:[^\n()]{1,30}; )?\d{0,2}d\d)")  # a paragraph that is no weapon's
_OPEN_BRACKET = re.compile(r"\([^()]{0,300}\Z")
_SPARE_MARKS = re.compile(r"\(\s?\0[\0\s,;]*\)|\0(?:[\0\s,;.:/&]|\b(?:or|and)\b(?=\s?\0))*+")


@dataclass(frozen=True)
class Block:
    text: str
    marks: tuple[Span, ...]  # what was read
    flags: tuple[Flag, ...]
    who: Combatant  # the first, if there are several
    count: int
    other_healths: tuple[int | str, ...]  # of the second and later, where each has its own
    asked: tuple[str, ...]  # fields that the GM must fill in
    rolled: dict[str, Roll]  # by field
    given: frozenset[str]  # the fields that the text gave


def _moved(hit: Hit, by: int) -> Hit:
    def moved(span: Span) -> Span:
        return Span(max(0, span.start - by), span.end - by)

    row = hit.row and hit.row._replace(span=moved(hit.row.span))
    return replace(hit, name=moved(hit.name), value=moved(hit.value), row=row)


def _section_end(text: str, start: int, limit: int) -> int:
    for ending in _SECTION_ENDS.finditer(text, start, limit):
        if not _OPEN_BRACKET.search(text, max(start, ending.start() - 300), ending.start()):
            return ending.start()
    return limit


def _read_labels(draft: Draft, rules: AnyRules, scores: list[Hit], mentions: list[Hit]) -> None:
    reader = ScoreReader(draft, {field.name: field for field in fields_of(rules.sheet_type)}, scores + mentions)
    sections = []  # in which "1 hp" is what a blow does, or what is regained
    for index, hit in enumerate(scores):
        if hit.label.kind != "section":
            reader.read(hit, scores[index - 1] if index else None)
        elif hit.label is not NAME:
            limit = scores[index + 1].start if index + 1 < len(scores) else len(draft.text)
            span = Span(hit.end, _section_end(draft.text, hit.end, max(hit.end, limit)))
            reader.read_section(hit, span)
            sections.append(span)
            draft.scores = Span(draft.scores.start, max(draft.scores.end, span.end))
    core = {label.key for label in rulesets.of(rules).stat_blocks.labels if label.core and label.kind == "number"}
    in_rows = core & {hit.label.key for hit in scores if hit.in_row and hit.number}
    if len(in_rows) > 2 and not core <= draft.found.keys():
        draft.flag("", "Check the row of scores: it lacks a label, so its numbers may have shifted.")
    for hit in sorted(mentions, key=lambda hit: hit.setting == "prose"):
        is_near = draft.scores.start <= hit.start < draft.scores.end
        is_damage = hit.label.kind == "health" and any(start <= hit.start < end for start, end in sections)
        if is_near and not is_damage and hit.label.kind != "section" and hit.label.key not in draft.found:
            reader.read(hit)


def _read_phrases(draft: Draft, form: BlockFormat, start: int) -> None:
    """Their words stay in the notes, which may say more than the trait does."""
    for phrase in form.phrases:
        for match in draft.find_all(phrase.pattern, Span(start, len(draft.text))):
            if draft.is_hedged(match):
                continue
            try:
                item = phrase.make(match)
                if item:  # checked as it would be in a file
                    item = notation.build(type(item), asdict(item))
            except Refused:
                continue
            if item and draft.add(phrase.field, item):
                draft.mark(*match.span())
                if not draft.scores.start <= match.start() < draft.scores.end:
                    draft.flag(phrase.field, f"“{match[0]}” was taken from the prose around the scores.")


def _notes(draft: Draft, shown: str) -> str:
    left = "".join(TAKEN if unread == TAKEN else letter for letter, unread in zip(shown, draft.unread, strict=True))
    lines = []
    for line in [*draft.remarks, *left.split("\n")]:
        parts = [one_line(part).strip(" ,;:") for part in _SPARE_MARKS.sub("\t", line).split("\t")]
        lines.append("; ".join(part for part in parts if re.search(r"\w", part) and part not in ("or", "and")))
    notes = "\n".join(filter(None, lines))
    if len(notes) > MAX_NOTES:
        draft.flag(
            "notes",
            f"The notes hold {MAX_NOTES:,} characters, so the text from “{notes[MAX_NOTES:][:30]}” on was left out.",
        )
    return notes[:MAX_NOTES]


def _is_health_repeated(text: str, scores: Sequence[Hit]) -> bool:
    """With no "First" and "Second" to say that each is another creature's."""
    starts = [hit.start for hit in scores if hit.label.kind == "health"]
    return len(starts) > 1 and not all(MEMBER.search(text, max(0, start - 80), start) for start in starts)


def _count(draft: Draft, stated: int | None, listed_apart: bool) -> int:
    given = len(draft.health)
    if given > 1 and stated not in (None, given):
        draft.flag("count", f"It speaks of {stated}, but gives health for {given}: {given} were made.")
    elif given > 1 and stated is None and listed_apart:
        draft.flag("count", f"Health is given {given} times, so {given} were made.")
    return given if given > 1 else stated or 1


def _name(draft: Draft, cut: Cut, offset: int, count: int) -> str:
    title = cut.title
    if not title:
        draft.flag("name", "No name was found.")
        return UNNAMED
    if not title.is_sure:
        draft.flag("name", "The name and number are a guess from the words before the scores.")
    draft.take(max(0, title.span.start - offset), max(0, title.span.end - offset))
    return singular(title.name) if count > 1 and not title.how_many else title.name


def health_values(rules: AnyRules, health: int | str) -> tuple[dict[str, int], str]:
    """For the sheet, and the dice to roll it from, if any."""
    labels = rulesets.of(rules).stat_blocks.labels
    key = next(label.key for label in labels if label.kind == "health")
    return ({key: average_health(health)}, health) if isinstance(health, str) else ({key: health}, "")


def _flag_missing(draft: Draft, rules: AnyRules, form: BlockFormat) -> None:
    flagged = {flag.field for flag in draft.flags}
    fields = {field.name: field for field in fields_of(rules.sheet_type)}
    for key in form.expected:
        if key not in draft.values and key not in flagged:
            stands = "" if fields[key].kind == "items" else f", so it is set to {getattr(rules.sheet_type(), key)}"
            draft.flag(key, f"{fields[key].label}: not found{stands}.")


def read_block(rules: AnyRules, shown: str, cut: Cut, known_weapons: Sequence[Any], dice: DiceSource) -> Block:
    form = rulesets.of(rules).stat_blocks
    offset = max(cut.start, cut.scores[0].start - _READ_BEFORE)
    end = min(cut.end, offset + _READ_IN_ALL)
    shown = shown[offset:end]
    text = with_plain_dashes(shown)
    scores, mentions = (
        [
            _moved(hit, offset)
            for hit in hits
            if offset <= hit.start and (hit.row.span.end if hit.row else hit.end) <= end
        ]
        for hits in (cut.scores, cut.mentions)
    )
    top = max(0, cut.title.start - offset) if cut.title else 0
    first = top if scores[0].start - top < 200 else text.rfind("\n", 0, scores[0].start) + 1
    ending = _SCORES_END.search(text, scores[-1].end)
    draft = Draft(text, Span(first, ending.start() if ending else len(text)), known_weapons)
    if (offset, end) != (cut.start, cut.end):
        draft.flag("notes", "The text far from the scores was left out.")
    _read_labels(draft, rules, scores, mentions)
    draft.count = cut.title.how_many if cut.title else None
    name = _name(draft, cut, offset, len(draft.health))
    form.finish(draft)
    _read_phrases(draft, form, top)
    count = _count(draft, draft.count, _is_health_repeated(text, scores))
    health, health_dice = health_values(rules, draft.health[0]) if draft.health else ({}, "")
    draft.values |= health
    rolled = {
        key: dice.roll(RollRequest(key, parse_dice(written), ""))
        for key, written in form.rolled.items()
        if key not in draft.values
    }
    _flag_missing(draft, rules, form)
    sheet = notation.build(rules.sheet_type, draft.values | {key: roll.total for key, roll in rolled.items()})
    who = new_combatant(rules, name, sheet, notes=_notes(draft, shown), health_dice=health_dice)
    healths = tuple(draft.health[1:])
    asked = tuple(key for key in form.asked if key not in draft.values)
    return Block(
        shown, tuple(draft.marks), tuple(draft.flags), who, count, healths, asked, rolled, frozenset(draft.values)
    )


def corrected(block: Block, who: Combatant, count: int | None, other_healths: str) -> Block:
    """As the GM has changed it. With no `count`, there is one more creature for each of the other healths."""
    healths: list[int | str] = []
    for written in filter(None, map(str.strip, other_healths.split(","))):
        dice = parse_dice(read_health_dice(written))
        if not dice.count and dice.flat < 1:
            raise Refused(f"Health must be 1 or more, not {written}")
        healths.append(str(dice) if dice.count else dice.flat)
    return replace(block, who=who, count=count or 1 + len(healths), other_healths=tuple(healths), asked=())
