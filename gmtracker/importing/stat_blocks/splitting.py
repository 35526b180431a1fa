"""Cutting a text into blocks. A block ends where one of its main labels comes again."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import pairwise

from gmtracker.core.model.values.limits import MAX_COMBATANTS, Refused
from gmtracker.core.text.block_format import BlockFormat
from gmtracker.importing.stat_blocks.hits import Hit
from gmtracker.importing.stat_blocks.labels import NAME
from gmtracker.importing.stat_blocks.titles import Title, find_title, read_title

TOO_MANY = f"it holds more than the limit of {MAX_COMBATANTS:,} combatants"
_FARTHEST = 2_000  # between two labels of one block
_MOST_BEFORE_A_REPEAT = 12  # labels that a block may open with, and the one before it lacks


@dataclass
class Cut:
    """One block's share of the text."""

    scores: list[Hit]  # those that are not in brackets or prose
    title: Title | None = None
    start: int = 0
    end: int = 0
    mentions: list[Hit] = field(default_factory=list)  # the others


def _core_keys(hits: Sequence[Hit]) -> set[str]:
    return {hit.label.key for hit in hits if hit.label.core}


def _opening_of_next(text: str, hits: list[Hit], repeat: Hit, form: BlockFormat) -> int:
    """How many of `hits` stay with their block. Those after the next block's title go with that."""
    following = repeat
    for index in range(len(hits), max(1, len(hits) - _MOST_BEFORE_A_REPEAT), -1):
        previous = hits[index - 1]
        if following.label is NAME:
            return index
        if previous.label is not NAME and previous.end < following.start:
            title = find_title(text, previous.end, following.start, form.not_names)
            is_section_text = previous.label.kind == "section" and title and title.start == previous.end
            if title and not is_section_text:
                return index
        if previous.label.key == repeat.label.key or previous.in_row:
            break
        following = previous
    return len(hits)


def _starts_again(text: str, hit: Hit, group: list[Hit], keys: set[str], last_key: str) -> bool:
    """The same label twice running is only a variant, and health comes once for each creature of a group."""
    if hit.in_row:
        return (not group[-1].in_row and len(keys) == 1) or hit.label.key in keys
    if not hit.label.core or hit.label.key not in keys:
        return False
    if len(keys) == 1:
        return "\n\n" in text[group[-1].end : hit.start]
    return hit.label.key != last_key and (hit.label.kind != "health" or group[0].label.kind == "health")


def _groups(text: str, scores: Sequence[Hit], form: BlockFormat) -> list[list[Hit]]:
    groups: list[list[Hit]] = [[]]
    keys: set[str] = set()
    last_key = ""
    for hit in scores:
        group, key = groups[-1], hit.label.key
        repeats = bool(group) and _starts_again(text, hit, group, keys, last_key)

        if repeats or (hit.label.core and group and hit.start - group[-1].end > _FARTHEST):
            kept = _opening_of_next(text, group, hit, form)
            groups[-1:] = [group[:kept], group[kept:]]
            keys = _core_keys(groups[-1])
            if len(groups) > 2 * MAX_COMBATANTS:
                raise Refused(TOO_MANY)
        groups[-1].append(hit)
        if hit.label.core:
            keys.add(key)
            last_key = key
    return groups


def _titled(text: str, group: list[Hit], earliest: int, form: BlockFormat) -> Cut:
    """Labels that stand before the title, such as those of a web page's menu, are not the block's."""
    first_core = next(index for index, hit in enumerate(group) if hit.label.core)
    for hit in group:
        if hit.label is NAME and hit.start < group[first_core].start + 200:
            line = text[hit.end : hit.end + 200].partition("\n")[0].partition("\t")[0]
            if title := read_title(line, hit.end, ()):
                return Cut(group, title._replace(span=title.span._replace(start=hit.start), start=group[0].start))
    for index in range(first_core, max(-1, first_core - _MOST_BEFORE_A_REPEAT), -1):
        previous = group[index - 1] if index else None
        title = find_title(text, previous.end if previous else earliest, group[index].start, form.not_names)
        if title and (not previous or text[title.start - 1] == "\n"):
            return Cut(group[index:], title)
    return Cut(group)


def split(text: str, hits: Sequence[Hit], form: BlockFormat) -> list[Cut]:
    cuts: list[Cut] = []
    for group in _groups(text, [hit for hit in hits if hit.setting == "score"], form):
        if len(_core_keys(group)) > 1 and any(hit.number for hit in group):
            cuts.append(_titled(text, group, cuts[-1].scores[-1].end if cuts else 0, form))
        elif cuts and group and group[0].start - cuts[-1].scores[-1].end <= _FARTHEST:
            cuts[-1].scores += group
    for previous, cut in pairwise(cuts):
        first = cut.scores[0].start
        line_start = text.rfind("\n", previous.scores[-1].end, first) + 1
        cut.start = previous.end = min(cut.title.start, first) if cut.title else line_start or first
    if cuts:
        cuts[-1].end = len(text)
    index = 0
    for hit in hits:
        if cuts and hit.setting != "score":
            while hit.start >= cuts[index].end:
                index += 1
            cuts[index].mentions.append(hit)
    return cuts
