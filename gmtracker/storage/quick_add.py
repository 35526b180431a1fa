"""Quick add: `4 gob`, or `fen, maud, 2 wolf`, looked up in the party's record, the library and the bestiary."""

import re
import unicodedata
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from msgspec.structs import replace

from gmtracker.core.encounter import Combatant, Encounter, new_id
from gmtracker.core.limits import MAX_COMBATANTS, Refused
from gmtracker.core.naming import numbered
from gmtracker.storage import library, parties

RECORD, LIBRARY, BESTIARY = "Party record", "Library", "Bestiary"
_REQUEST = re.compile(r"\s*(?:([0-9]{1,9})(?:\s*[x×*]\s+|\s+|$))?(.*)", re.DOTALL)


class Offer(NamedTuple):
    name: str
    source: str
    combatants: tuple[Combatant, ...]


def offers(fight: Encounter) -> list[Offer]:
    """All that can be added. The record's Fenric hides the library's, and the GM's goblin hides the bestiary's."""
    rules = fight.rules
    record = parties.members(rules, fight.party)
    found = {who.name.casefold(): Offer(who.name, RECORD, (who,)) for who in record}
    for source, templates in ((LIBRARY, library.templates(rules)), (BESTIARY, library.bestiary(rules))):
        for template in templates:
            found.setdefault(
                template.name.casefold(), Offer(template.name, source, (library.combatant_from(rules, template),))
            )
    characters = [offer for offer in found.values() if offer.combatants[0].side == "party"]
    whole = [offer.combatants[0] for offer in characters if offer.source == (RECORD if record else LIBRARY)]
    alive = tuple(who for who in whole if rules.status(who) != "dead")
    group = [Offer(f"{fight.party} (everyone)", RECORD if record else LIBRARY, alive)] if alive else []
    return [*group, *found.values()]


def fold(text: str) -> str:
    """For searching without regard to case or accents."""
    return "".join(c for c in unicodedata.normalize("NFKD", text.casefold()) if not unicodedata.combining(c))


def search(among: Iterable[Offer], text: str) -> list[Offer]:
    """The best match first: the whole name, then its start, then the start of a word, then anywhere."""
    wanted = " ".join(fold(text).split())

    def rank(offer: Offer) -> tuple[int, bool, int]:
        name = fold(offer.name)
        tests = (name == wanted, name.startswith(wanted), f" {wanted}" in name, all(w in name for w in wanted.split()))
        plural = len(wanted) > 3 and wanted.endswith("s") and name == wanted[:-1]
        return 0 if plural else (*tests, True).index(True), offer.source == BESTIARY, len(name) if wanted else 0

    return sorted((offer for offer in among if rank(offer)[0] < 4), key=rank)


def parse(text: str) -> list[tuple[int, str]]:
    """Each request's count and search text."""
    matches = (_REQUEST.fullmatch(part) for part in text.split(","))
    return [(int(match[1] or 1), match[2].strip()) for match in matches if match]


def newcomers(
    fight: Encounter, picks: Sequence[tuple[int, Offer]], taken: Iterable[str], rested: bool, reserve: bool
) -> list[Combatant]:
    if any(count < 1 for count, _ in picks) or sum(count for count, _ in picks) + len(fight.roster) > MAX_COMBATANTS:
        raise Refused(f"Add at least one, and no more than make {MAX_COMBATANTS:,} in all.")
    added: list[Combatant] = []
    names = list(taken)
    for count, offer in picks:
        for who in offer.combatants:
            unique = offer.source == RECORD or (who.side == "party" and count == 1) or len(offer.combatants) > 1
            if not unique:
                added += [replace(who, id=new_id(), name=name) for name in numbered(who.name, count, names)]
            elif not parties.same_character(who, (*fight.combatants.values(), *added)):
                added.append(parties.for_next_fight(fight.rules, who, rested))
            names += [each.name for each in added[-count:]]
    if picks and not added:
        raise Refused(f"{picks[0][1].name} is already in this encounter.")
    return [replace(who, presence="reserve") for who in added] if reserve else added
