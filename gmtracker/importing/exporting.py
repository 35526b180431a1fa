"""Writing a roster that imports again unchanged."""

import csv
import io
from collections.abc import Iterable
from pathlib import Path

from gmtracker.core.engine.step import AnyRules
from gmtracker.core.model.encounter import Combatant
from gmtracker.core.model.fields import Field
from gmtracker.core.text import notation
from gmtracker.importing.cells import guarded
from gmtracker.importing.columns import COUNT, RESERVE, columns_of
from gmtracker.importing.items import write_listed
from gmtracker.storage import files


def cell_text(rules: AnyRules, who: Combatant, field: Field) -> str:
    if field is COUNT:
        return "1"
    if field is RESERVE:
        return notation.write_value(field, who.presence != "present")
    if who.health_dice and field.name in rules.rolled_fields(who.sheet):
        return who.health_dice
    value = getattr(who.sheet if hasattr(who.sheet, field.name) else who, field.name)
    if field.kind == "items":
        return "; ".join(write_listed(rules, field, item) for item in value)
    return notation.write_value(field, value).strip()


def export(rules: AnyRules, combatants: Iterable[Combatant], path: Path) -> None:
    columns = columns_of(rules)
    text = io.StringIO()
    # Quoted throughout, so that a spreadsheet set to another separator cannot find a formula inside a cell.
    writer = csv.writer(text, delimiter="\t" if path.suffix.lower() == ".tsv" else ",", quoting=csv.QUOTE_ALL)
    writer.writerow(field.label for field in columns)
    writer.writerows([guarded(cell_text(rules, who, field)) for field in columns] for who in combatants)
    files.write_file(path, text.getvalue().encode("utf-8-sig"))
