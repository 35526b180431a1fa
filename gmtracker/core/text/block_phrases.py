"""Wording that the stat blocks of every game share: the names of attacks, and plain traits."""

import re
from collections.abc import Sequence
from typing import Any, NamedTuple

from gmtracker.core.model.effects import Condition
from gmtracker.core.model.values.dice import parse_dice
from gmtracker.core.model.values.limits import MAX_LISTED
from gmtracker.core.text.block_draft import COUNT, DICE, Draft, count_of, one_line
from gmtracker.core.text.block_format import Phrase
from gmtracker.core.text.notation.names import known_as

_SINGULARS = (
    (r"(?<=wol|.el|war|hoo|hal)ves$", "f"),
    (r"(?<=thie)ves$", "f"),
    (r"(?<=kni)ves$", "fe"),
    (r"(?<![a-z]{2}[^sdrwlfhnekgt])(?<!\bo)men$", "man"),
    (r"(?<!zomb)(?<!pix)(?<!nix)(?<!kelp)(?<!brown)(?<!faer)(?<!valkyr)ies$", "y"),
    (r"(?<=ch|sh|ss|ox|nx)es$", ""),
    (r"(?<![sui])s$", ""),
)
_NOT_IN_A_NAME = (
    "or|and|with|plus|a|an|the|its|his|her|their|by|has|have|is|are|as|for|either|then|also|armed|wields?|wielding"
    "|carries|carry|carrying|uses?|using|damage|dmg|weapons|attacks|melee|ranged|to|hit|x"
)
_NAME_WORD = rf"(?!(?:{_NOT_IN_A_NAME}|{COUNT})(?![\w'’-]))[^\W\d_][\w'’-]{{0,24}}"
_BODY_PART = r"(?:teeth|(?:claw|fang|talon|beak|horn|bite|tusk|fist|jaw|tail|kick)s?|hooves|feet|mandibles)"
# What stands before an attack's figures: "2 × claw", "two-handed sword +1", "claws x2", "sword and shield".
_ATTACK_NAME = (
    rf"(?<![\w'’+-])(?:(?P<count>{COUNT})(?: ?[x×] ?|\s))?"
    rf"(?P<name>(?:{_NAME_WORD} )?{_BODY_PART}\s(?:and|&)\s{_BODY_PART}"
    rf"|{_NAME_WORD}(?:GAP(?:{_NAME_WORD}|[+-]\d(?= [^\W\d]))){{0,4}}?)"
    r"(?P<rest>(?: (?:and|&) shield)?(?: ?[+-]\d{1,2})?(?: melee| ranged| missile(?: fire)?| for)?)"
    r"(?: ?\(?[x×] ?(?P<times>\d{1,2})\)?)?[†‡*]{0,3}(?:[,;]?\s(?:damage|dmg))?(?:[:,]| -)?\s?\Z"
)
_NAME_ALONE = rf"(?<![\w'’-]){_NAME_WORD}(?: {_NAME_WORD}){{0,4}}(?=[,;.\n]|\s(?:or|and)\s|\s?\Z)"
_TIMES_AFTER = re.compile(r" ?[x×] ?(\d{1,2})\b")
_ALTERNATIVE = re.compile(r"\bor\b", re.IGNORECASE)


def singular(name: str) -> str:
    """Of a name that comes with a number: "Hounds of the Mire" gives "Hound of the Mire"."""
    head, of, tail = name.partition(" of ")
    for ending, replacement in _SINGULARS:
        changed, matched = re.subn(ending, replacement, head, flags=re.IGNORECASE)
        if matched:
            return changed + of + tail
    return name


class Attack(NamedTuple):
    name: str
    times: int
    start: int
    end: int
    is_plain: bool = True  # nothing stands between its name and its figures, such as a bonus to hit


def attack_at(draft: Draft, start: int, end: int, wraps: bool = False) -> Attack:
    """The attack whose figures stand there. Its name may run over a line's end if it `wraps`."""
    pattern = re.compile(_ATTACK_NAME.replace("GAP", r"[ \n]" if wraps else " "), re.IGNORECASE)
    earliest = max(0, start - 70, *(label.end for label in draft.labels.values() if label.end <= start))
    match = pattern.search(draft.unread, earliest, start)
    after = _TIMES_AFTER.match(draft.unread, end)
    times, end = (int(after[1]), after.end()) if after else (1, end)
    if not match:
        return Attack("attack", times, start, end)
    times = count_of(match["count"] or match["times"] or str(times))
    name = one_line(match["name"])
    if name.isupper():
        name = name.capitalize()
    return Attack(singular(name) if times > 1 else name, times, match.start(), end, not match["rest"])


def weapons_by_name(draft: Draft, label: str) -> list[Any]:
    """The listed weapons that a section names with no figures: "Weapons: sword, crossbow"."""
    weapons = []
    for match in draft.find_all(_NAME_ALONE, draft.found.get(label)):
        if weapon := known_as(match[0], draft.known_weapons):
            weapons.append(weapon)
            draft.mark(*match.span())
            draft.flag("weapons", f"“{match[0]}” has no figures, so those of the listed weapon were taken.")
    return weapons


def set_routine(draft: Draft, attacks: Sequence[Attack]) -> None:
    """From the first run of attacks, with no "or" between them, that has more than one blow."""
    runs: list[list[str]] = []
    for index, attack in enumerate(attacks):
        if index == 0 or _ALTERNATIVE.search(draft.text, attacks[index - 1].end, attack.start):
            runs.append([])
        runs[-1] += [attack.name] * min(attack.times, MAX_LISTED + 1)
    routine = next((run for run in runs if len(run) > 1), [])
    if len(routine) > MAX_LISTED:
        draft.flag("routine", f"A routine holds {MAX_LISTED} attacks at most, so none was made.")
    elif routine:
        draft.values["routine"] = routine


_TAG = r"(?:poison|fire|cold|acid|lightning|electricity|fear|fright|sleep|charm|paralysis)"
_TAGS = rf"({_TAG}(?:(?:,\s|,?\s(?:and|or)\s){_TAG}){{0,8}})\b(?!-)"
_TAG_MEANS = {
    "fear": ("fright", "frightened"),
    "fright": ("fright", "frightened"),
    "sleep": ("asleep",),
    "charm": ("charmed",),
    "paralysis": ("paralysed",),
}
_METAL = r"(?:magic(?:al)?|enchanted|silver(?:ed)?)"
_METALS = rf"({_METAL}(?:\s(?:weapons\s)?(?:or|and)\s{_METAL})?)"
_HARMED = r"(?:harmed|hit|hurt|wounded|damaged|struck)"


def _tag_trait(wording: str, field: str) -> Phrase:
    def make(match: re.Match[str]) -> Condition:
        words = re.findall(_TAG, match[1].casefold())
        tags = {field: tuple(tag for word in words for tag in _TAG_MEANS.get(word, (word,)))}
        return Condition(one_line(match[0]).casefold()[:80], **tags)  # type: ignore[arg-type]

    return Phrase(rf"\b{wording}\s{_TAGS}", "traits", make)


def _harmed_only_by(match: re.Match[str]) -> Condition:
    metals = re.findall(_METAL, match[1].casefold())
    tags = tuple(dict.fromkeys("silver" if metal.startswith("silver") else "magic" for metal in metals))
    return Condition(f"needs {' or '.join(tags)} weapons", harmed_only_by=tags)


def regeneration(match: re.Match[str]) -> Condition:
    return Condition("regenerates", heal_each_round=str(parse_dice(match[1])))


SHARED_PHRASES = (
    _tag_trait(r"immun(?:e|ity)\sto", "immune"),
    _tag_trait(r"half\sdamage\sfrom", "resists"),
    _tag_trait(r"double\sdamage\sfrom", "vulnerable"),
    Phrase(
        rf"\b(?:only\s(?:be\s)?{_HARMED}|{_HARMED}\sonly)\s(?:by|with)\s{_METALS}\sweapons?(?!\s(?:or|and)\b)",
        "traits",
        _harmed_only_by,
    ),
    Phrase(r"\bimmune\sto\snon-?(magical)\sweapons", "traits", _harmed_only_by),
    Phrase(
        rf"\bregenerat(?:es?|ion:?)\s({DICE}|\d{{1,2}})\s?(?:hp|(?:hit\s|health\s)?points?|wounds?)?"
        r"\s?(?:/|per|each|every|a)\s?(?:combat\s)?round",
        "traits",
        regeneration,
    ),
)
