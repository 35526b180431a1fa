"""Putting history into words, for the log, the dialogs and the printout."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import groupby
from typing import NamedTuple

from gmtracker.core.engine.history import History
from gmtracker.core.model.entry import STATUS, Entry, ValueChange
from gmtracker.core.model.explained import arithmetic
from gmtracker.core.model.facts import Fact, Tone, Wording
from gmtracker.core.model.formatting import capital, isolated, minus, signed
from gmtracker.core.ruleset import Ruleset

Names = Mapping[str, str]
_GONE = "someone"


class Paragraph(NamedTuple):
    text: str
    detail: str = ""
    tone: Tone = "plain"
    verdicts: tuple[str, ...] = ()  # those that have no die to stand beside


class Section(NamedTuple):
    """A run of history entries: one round, or an aftermath."""

    round: int
    aftermath: bool
    entries: range

    @property
    def title(self) -> str:
        return "Aftermath" if self.aftermath else f"Round {self.round}"


def sections(history: History) -> list[Section]:
    """The fight since its last restart, ending with the current round or aftermath even if that is empty."""
    done, fight = history.done, history.fight
    found: list[Section] = []
    key, end = (fight.round, fight.phase == "ended"), len(done)
    start = 0
    for index in range(end - 1, -1, -1):
        entry = done[index]
        if entry.round != key[0] or entry.aftermath != key[1]:
            found.append(Section(*key, range(index + 1, end)))
            key, end = (entry.round, entry.aftermath), index + 1
        if entry.after.phase == "setup":
            start = index
            break
    found.append(Section(*key, range(start, end)))
    return found[::-1]


def _name_of(who: str, names: Names) -> str:
    return isolated(names.get(who, _GONE))


def _weapon(name: str) -> str:
    return "bare hands" if name == "unarmed" else name if name[:1].isupper() else f"the {name}"


def fill(template: str, fact: Fact, names: Names) -> str:
    if "{" not in template:
        return template
    return template.format(
        who=_name_of(fact.who, names),
        whom=_name_of(fact.whom, names),
        name=isolated(fact.name),
        weapon=_weapon(isolated(fact.name)),
        amount=minus(fact.amount),
        signed=signed(fact.amount),
        limit=minus(fact.limit),
        sum=arithmetic(fact.terms),
        total=minus(sum(amount for _, amount in fact.terms)),
        roll=" and ".join(map(str, fact.rolls)),
    )


def paragraphs_of(facts: Iterable[Fact]) -> list[list[Fact]]:
    return [list(run) for is_break, run in groupby(facts, lambda fact: fact.kind == "paragraph") if not is_break]


def _sentences(worded: Iterable[tuple[Wording, Fact]], names: Names) -> Iterator[str]:
    for wording, run in groupby((pair for pair in worded if pair[0].say), lambda pair: pair[0]):
        facts = [fact for _, fact in run]
        if wording.several and len(facts) > 1:
            *first, last = (_name_of(fact.who, names) for fact in facts)
            yield wording.several.format(who=f"{', '.join(first)} and {last}")
        else:
            yield from (fill(wording.say, fact, names) for fact in facts)


def gravest(tones: Iterable[Tone]) -> Tone:
    present = set(tones)
    by_gravity: tuple[Tone, ...] = ("bad", "warn", "good")
    return next((tone for tone in by_gravity if tone in present), "plain")


def tone_of_statuses(changes: Iterable[ValueChange]) -> Tone:
    return gravest(
        "good" if change.after == "up" or change.before == "dead" else "bad"
        for change in changes
        if change.what == STATUS
    )


def narrate_facts(rules: Ruleset, facts: Iterable[Fact], names: Names) -> list[Paragraph]:
    told = []
    for run in paragraphs_of(facts):
        worded = [(rules.wording[fact.kind], fact) for fact in run]
        text = " ".join(_sentences(worded, names))
        detail = " ".join(fill(wording.detail, fact, names) for wording, fact in worded if wording.detail)
        tone = gravest(wording.tone for wording, _ in worded if wording.say)
        verdicts = tuple(
            fill(wording.verdict, fact, names) for wording, fact in worded if wording.verdict and not fact.rolls
        )
        if text or detail:
            told.append(Paragraph(text, detail, tone, verdicts))
    return told


def narrate_statuses(changes: Iterable[ValueChange], names: Names) -> str:
    return " ".join(
        f"{_name_of(change.who, names)} is {'up again' if change.after == 'up' else change.after}."
        for change in changes
        if change.what == STATUS
    )


def _span(change: ValueChange) -> str:
    return f"{minus(change.before)} → {minus(change.after)}"


def narrate_changes(changes: Iterable[ValueChange], names: Names) -> list[str]:
    """`Fenric: Strength 14 → 11, ATTACK 13 → 12.` for each, but one list for many who changed in one thing alone."""
    each = [list(own) for _, own in groupby((s for s in changes if s.what != STATUS), lambda change: change.who)]
    lone = [own[0] for own in each if len(own) == 1]
    lines = []
    if len(lone) > 1 and len({change.what for change in lone}) == 1:
        each = [own for own in each if len(own) > 1]
        lines.append(f"{capital(lone[0].what)}: {', '.join(f'{_name_of(s.who, names)} ({_span(s)})' for s in lone)}.")
    return [f"{_name_of(own[0].who, names)}: {', '.join(f'{s.what} {_span(s)}' for s in own)}." for own in each] + lines


def with_consequences(told: list[Paragraph], changes: Sequence[ValueChange], names: Names) -> list[Paragraph]:
    consequences = " ".join(filter(None, (*narrate_changes(changes, names), narrate_statuses(changes, names))))
    if not consequences:
        return told
    if len(told) == 1:
        return [told[0]._replace(text=f"{told[0].text} {consequences}".strip())]
    return [*told, Paragraph(consequences)]


def narrate(rules: Ruleset, entry: Entry, names: Names) -> list[Paragraph]:
    return with_consequences(narrate_facts(rules, entry.facts, names), entry.changes, names)
