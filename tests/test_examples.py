"""The examples are what their scripts play. After a change to what is stored, run packaging/make_examples.py."""

from importlib import import_module
from pathlib import Path

from gmtracker.storage import encounter_file

ROOT = Path(__file__).parent.parent


def test_the_scripts_make_the_examples_as_they_are(monkeypatch):
    monkeypatch.syspath_prepend(ROOT / "packaging")
    script = import_module("make_examples")
    made = {table.slug: encounter_file.encode(table.history) for table in map(script.play, script.NAMES)}
    kept = {path.stem: path.read_bytes() for path in (ROOT / "resources" / "examples").glob("*.encounter")}
    assert made.keys() == kept.keys()
    assert [name for name in made if made[name].splitlines() != kept[name].splitlines()] == []
