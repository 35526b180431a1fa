"""Telling a block's own scores from a variant in brackets and from a mention in a sentence."""

import re
from collections.abc import Sequence

from gmtracker.importing.stat_blocks.hits import Hit
from gmtracker.importing.stat_blocks.labels import MEMBER

_BRACKETS = re.compile(r"\((?:[^()]|\([^()]{0,60}\)){1,600}\)|\[[^\[\]]{1,200}\]")
_CUES = (
    "(?<!/)(?-i:a)|(?<=\\. )a|an|the|its|his|her|their|your|whose|with"
    "|has|have|had|having|of|to|from|at|by|for|on|as|is|are|than|only|both"
    "|gains?|loses?|gets?|gives?|takes?|uses?|suffers?|reduces?|raises?|regains?|regenerates?|drains?|heals?|costs?"
    "|below|above|under|against|vs|versus|if|when|while|then|every|fright|shock|gaze|surprise|special"
)
_CUE_BEFORE = re.compile(rf"\b(?:{_CUES})\s\Z", re.IGNORECASE)
_TEST_AFTER = re.compile(r" (?:tests?|checks?|rolls?|or (?:more|less|higher|lower))\b", re.IGNORECASE)
_VERB_BEFORE = re.compile(r"\b(?!and )[A-Za-z]{2,20} \Z")  # "inflicts 3 HP"
_WORD_BEFORE = re.compile(r"\b(?!each )[a-z]{2,20} \Z")
# "When enraged: ATTACK 18", "If mounted, DEFENCE 9"
_CONDITION_BEFORE = re.compile(
    r"(?:\A|[\n\t.;] ?)(?:if|when|while|once|in|at|with|without|against|after)\b[^\n\t.;\d]{1,60}[,:] ?\Z",
    re.IGNORECASE,
)
_VERB_EARLIER = re.compile(r"\b(?:has|have|gains?|suffers?|becomes?|drops?|rises?) [^\n\t.;:()]{1,60}\Z")
_BETWEEN_LISTED = re.compile(r",? (?:and )?|[,;/] ?")


def _is_in_a_sentence(text: str, hit: Hit) -> bool:
    if hit.in_row:
        return False
    start = max(0, hit.start - 70)
    written = text[hit.name.start : hit.name.end]
    if hit.label.kind == "section":
        return written.islower() and bool(_WORD_BEFORE.search(text, max(0, hit.start - 22), hit.start))
    if re.search(" (?:of|is)", text[hit.name.end : hit.value.start]):
        return True
    if _CUE_BEFORE.search(text, max(0, hit.start - 14), hit.start) or _TEST_AFTER.match(text, hit.end):
        return True
    if hit.value.start < hit.name.start and hit.label.kind != "ordinal":
        return bool(_VERB_BEFORE.search(text, start, hit.start)) and not MEMBER.search(text, start, hit.start)

    if written.islower() and _WORD_BEFORE.search(text, max(0, hit.start - 22), hit.start):
        return True
    return bool(_CONDITION_BEFORE.search(text, start, hit.start) or _VERB_EARLIER.search(text, start, hit.start))


def _is_a_whole_block(hits: Sequence[Hit]) -> bool:
    keys = {hit.label.key for hit in hits if hit.label.core}
    has_health = any(hit.label.kind in ("health", "figure") for hit in hits)
    return len(keys) >= (2 if has_health and len(hits) > 2 else 4)


def _mark_sentences(text: str, hits: list[Hit]) -> None:
    """A list of scores is all of one kind: "in daylight it has ATTACK 14 and DEFENCE 5"."""
    lists: list[list[Hit]] = []
    for hit in hits:
        if lists and lists[-1][-1].end <= hit.start and _BETWEEN_LISTED.fullmatch(text, lists[-1][-1].end, hit.start):
            lists[-1].append(hit)
        else:
            lists.append([hit])
    for listed in lists:
        if _is_in_a_sentence(text, listed[0]) and not _is_a_whole_block(listed):
            for hit in listed:
                hit.setting = "prose"


def _mark_brackets(text: str, hits: list[Hit]) -> None:
    """Brackets hold a variant or a remark, unless they hold a whole block: "two orcs (AC 6, HD 1, hp 4)"."""
    index = 0
    for brackets in _BRACKETS.finditer(text):
        while index < len(hits) and hits[index].start < brackets.start():
            index += 1
        first = index
        while index < len(hits) and hits[index].start < brackets.end():
            index += 1
        if index == len(hits) == first:
            return
        inside = hits[first:index]
        if not inside or inside[0].in_row:
            continue
        follows_a_score = first > 0 and brackets.start() - hits[first - 1].end <= 1 and hits[first - 1].label.core
        is_block = _is_a_whole_block(inside) and not follows_a_score
        for hit in inside:
            if not is_block and hit.setting == "score":
                hit.setting = "brackets"


def mark_settings(text: str, hits: list[Hit]) -> None:
    _mark_sentences(text, hits)
    _mark_brackets(text, hits)
