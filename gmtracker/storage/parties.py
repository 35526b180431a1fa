"""The one current record of each party.

Every stored character carries a stamp (`origin`), and so does each copy taken from the record. A fight may write a
character only over the version that it knows, so an old fight can never turn the record back unasked.
"""

import sqlite3
from collections.abc import Iterable
from hashlib import sha256
from typing import Any

import msgspec
from msgspec.structs import replace

from gmtracker.core.encounter import Combatant, CombatantOf, Encounter
from gmtracker.core.ruleset import Ruleset
from gmtracker.storage import database


def _members(db: sqlite3.Connection, rules: Ruleset, party: str) -> list[Combatant]:
    generic: Any = CombatantOf
    rows = db.execute("SELECT json FROM members WHERE ruleset = ? AND party = ? ORDER BY rowid", (rules.id, party))
    return [msgspec.json.decode(data, type=generic[rules.sheet_type, rules.state_type]) for (data,) in rows]


def names(rules: Ruleset) -> list[str]:
    with database.transaction() as db:
        return [
            name
            for (name,) in db.execute(
                "SELECT DISTINCT party FROM members WHERE ruleset = ? ORDER BY party", (rules.id,)
            )
        ]


def members(rules: Ruleset, party: str) -> list[Combatant]:
    with database.transaction() as db:
        return _members(db, rules, party)


def living(rules: Ruleset, party: str) -> list[Combatant]:
    return [who for who in members(rules, party) if rules.status(who) != "dead"]


def remove(rules: Ruleset, party: str, member: Combatant) -> None:
    with database.transaction() as db:
        db.execute("DELETE FROM members WHERE ruleset = ? AND party = ? AND id = ?", (rules.id, party, member.id))


def for_next_fight(rules: Ruleset, member: Combatant, rested: bool) -> Combatant:
    return replace(member, state=rules.carry(member, rested))


def same_character(who: Combatant, among: Iterable[Combatant]) -> Combatant | None:
    matches = [other for other in among if other.id == who.id or other.name.casefold() == who.name.casefold()]
    return min(matches, key=lambda other: other.id != who.id, default=None)


def _as_recorded(fight: Encounter, who: Combatant) -> Combatant:
    lasting = tuple(replace(held, ends_round=None, anchor=None) for held in who.conditions if held.lasting)
    state = fight.rules.carry(who, False)
    member: Combatant = CombatantOf(
        who.id, who.name, "party", who.sheet, state, notes=who.notes, conditions=lasting, killed=who.killed
    )
    stamp = sha256(fight.id.encode() + msgspec.json.encode(member, order="sorted")).hexdigest()[:16]
    return replace(member, origin=stamp)


def _alike(one: Combatant, other: Combatant) -> bool:
    return replace(one, id=other.id, origin=other.origin) == other


def stale(fight: Encounter) -> list[tuple[Combatant, Combatant]]:
    """Each of the fight's characters that the record has moved on from, with the record's version."""
    party = [who for who in fight.everyone() if who.side == "party"]
    record = members(fight.rules, fight.party) if party else []
    pairs = ((who, same_character(who, record)) for who in party)
    return [(who, held) for who, held in pairs if held and held.origin != who.origin]


def bring_up_to_date(fight: Encounter, earlier: Encounter | None, written: set[str], force: bool = False) -> list[str]:
    """Record the party as `fight` has it, and return the names of those left alone because the record has moved on.

    It may overwrite what it took, what it recorded when it stood as `earlier`, and the stamps in `written`, which
    gains the new ones.
    """
    rules, conflicts = fight.rules, []
    with database.transaction() as db:
        record = _members(db, rules, fight.party)
        members_here = {held.id for held in record}  # a charmed character is still one of the party
        for who in (fight[each] for each in fight.roster if fight[each].side == "party" or each in members_here):
            new, held = _as_recorded(fight, who), same_character(who, record)
            known = {who.origin, new.origin, *written}
            if earlier and who.id in earlier.combatants:
                known.add(_as_recorded(earlier, earlier[who.id]).origin)
            if held and held.origin not in known and not force:
                conflicts += [] if _alike(new, held) else [who.name]
                continue
            row = (new.id, msgspec.json.encode(new), rules.id, fight.party)
            if held:
                record.remove(held)
                db.execute(
                    "UPDATE members SET id = ?, json = ? WHERE ruleset = ? AND party = ? AND id = ?", (*row, held.id)
                )
            else:
                db.execute("INSERT INTO members (id, json, ruleset, party) VALUES (?, ?, ?, ?)", row)
            written.add(new.origin)
    return conflicts
