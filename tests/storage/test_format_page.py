"""docs/file-format.md keeps up with what is stored."""

from pathlib import Path

import pytest
from msgspec import inspect

from gmtracker import rulesets
from gmtracker.core.model.encounter import CombatantOf

PAGE = Path(__file__).parents[2] / "docs" / "file-format.md"


def field_names(info):
    """Of a type, and of all the types within it."""
    match info:
        case inspect.StructType(fields=fields):
            return {name for field in fields for name in (field.encode_name, *field_names(field.type))}
        case inspect.UnionType(types=types):
            return {name for each in types for name in field_names(each)}
        case inspect.Metadata(type=inner) | inspect.VarTupleType(item_type=inner) | inspect.DictType(value_type=inner):
            return field_names(inner)
    return set()


@pytest.mark.parametrize("rules", rulesets.all_rules(), ids=lambda rules: rules.id)
def test_the_page_names_every_field_of_a_combatant_and_of_the_options(rules):
    stored = CombatantOf[rules.sheet_type, rules.state_type], rules.options_type
    names = {name for info in inspect.multi_type_info(stored) for name in field_names(info)}
    page = PAGE.read_text(encoding="utf-8")
    assert {"lost", "inflicts", "or_more"} <= names
    assert sorted(name for name in names if f"`{name}`" not in page) == []
