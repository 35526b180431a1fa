"""The GM's own characters, creatures and weapons, and the bundled bestiary. Play never changes them."""

from collections.abc import Iterable
from functools import cache
from pathlib import Path
from typing import Any, Generic, TypeVar

import msgspec

from gmtracker.core.bundled import bundled
from gmtracker.core.encounter import Combatant, SheetT, Side, new_combatant
from gmtracker.core.limits import Name, Notes, Record, Refused
from gmtracker.core.naming import split_number
from gmtracker.core.ruleset import Ruleset
from gmtracker.core.weapons import weapons_field
from gmtracker.importing import roster, spreadsheets
from gmtracker.storage import database, documents, files

FORMAT = "gmtracker-library"
VERSION = 1
WeaponT = TypeVar("WeaponT")


class TemplateOf(Record, Generic[SheetT], frozen=True):
    name: Name
    side: Side
    sheet: SheetT
    notes: Notes = ""


Template = TemplateOf[Any]


class _Exported(Record, Generic[SheetT, WeaponT], frozen=True):
    format: str
    version: int
    ruleset: str
    combatants: list[TemplateOf[SheetT]]
    weapons: list[WeaponT]


def template_of(who: Combatant) -> Template:
    return TemplateOf(who.name, who.side, who.sheet, who.notes)


def templates_from(combatants: Iterable[Combatant]) -> list[Template]:
    """Goblin 1 to Goblin 4 make one Goblin. One whose sheet differs, or a character, keeps their number."""
    found: dict[str, Template] = {}
    for who in sorted(combatants, key=lambda who: split_number(who.name)[1] is not None):
        own = template_of(who)
        plain = own if who.side == "party" else msgspec.structs.replace(own, name=split_number(who.name)[0])
        if found.setdefault(plain.name.casefold(), plain) != plain:
            found[who.name.casefold()] = own
    return list(found.values())


def combatant_from(rules: Ruleset, template: Template, **changes: Any) -> Combatant:
    return new_combatant(rules, **msgspec.structs.asdict(template) | changes)


def _kind(entry: Any) -> str:
    return "combatant" if isinstance(entry, TemplateOf) else "weapon"


def _typed(generic: Any, *types: Any) -> Any:
    return generic[types]


def _entries(rules: Ruleset, kind: str, entry_type: Any) -> list[Any]:
    with database.transaction() as db:
        rows = db.execute("SELECT json FROM library WHERE ruleset = ? AND kind = ? ORDER BY key", (rules.id, kind))
        return [msgspec.json.decode(data, type=entry_type) for (data,) in rows]


def templates(rules: Ruleset) -> list[Template]:
    return _entries(rules, "combatant", _typed(TemplateOf, rules.sheet_type))


def weapons(rules: Ruleset) -> list[Any]:
    return _entries(rules, "weapon", weapons_field(rules).item_type)


def weapons_at_hand(rules: Ruleset) -> list[Any]:
    """Empty if the library cannot be read: the ruleset's own will do, and a sheet that needs another will say so."""
    try:
        return weapons(rules)
    except Refused:
        return []


def clashes(rules: Ruleset, entries: Iterable[Any]) -> list[str]:
    """The names of the entries that storing these would replace with something different."""
    held = {(_kind(entry), entry.name.casefold()): entry for entry in (*templates(rules), *weapons(rules))}
    return [entry.name for entry in entries if held.get((_kind(entry), entry.name.casefold()), entry) != entry]


def store(rules: Ruleset, entries: Iterable[Any], instead_of: Iterable[Any] = ()) -> None:
    """Templates and weapons. Each replaces any of its name."""
    with database.transaction() as db:
        for entry in instead_of:
            key = (rules.id, _kind(entry), entry.name.casefold())
            db.execute("DELETE FROM library WHERE ruleset = ? AND kind = ? AND key = ?", key)
        for entry in entries:
            row = (rules.id, _kind(entry), entry.name.casefold(), msgspec.json.encode(entry))
            db.execute("INSERT OR REPLACE INTO library VALUES (?, ?, ?, ?)", row)


def export(rules: Ruleset, path: Path, entries: Iterable[Any]) -> None:
    by_kind: dict[str, list[Any]] = {"combatant": [], "weapon": []}
    for entry in entries:
        by_kind[_kind(entry)].append(entry)
    exported = _Exported(FORMAT, VERSION, rules.id, by_kind["combatant"], by_kind["weapon"])
    files.write_file(path, msgspec.json.format(msgspec.json.encode(exported)))


def read_export(rules: Ruleset, path: Path) -> list[Any]:
    try:
        text, its_rules = documents.open_document(files.read_file(path), FORMAT, VERSION)
        if its_rules is not rules:
            raise Refused(f"its entries are for {its_rules.title}: open an encounter of that ruleset first")
        decoder = msgspec.json.Decoder(_typed(_Exported, rules.sheet_type, weapons_field(rules).item_type))
        exported = documents.parse(text, decoder)
    except Refused as refusal:
        raise Refused(f"{path.name} cannot be imported: {refusal}.") from None
    return [*exported.combatants, *exported.weapons]


@cache
def bestiary(rules: Ruleset) -> list[Template]:
    path = bundled("bestiary", f"{rules.id}.csv")
    grids = spreadsheets.from_text(path.read_text(encoding="utf-8"))
    return [template_of(who) for who in roster.read(rules, grids).combatants]
