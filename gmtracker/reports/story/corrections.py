"""A fight's scenes as they should have gone, so that a story leaves out the GM's mistakes."""

from collections.abc import Iterator, Sequence

from msgspec.structs import replace

from gmtracker.core.model.entry import STATUS
from gmtracker.core.model.facts import AttackOutcome, Fact
from gmtracker.core.model.shared_facts import BlowMoved, GivenBack
from gmtracker.reports.players.hidden_turns import Scene


def _redirected(facts: Sequence[Fact], blow: GivenBack, moved_to: str | None) -> Iterator[Fact]:
    for fact in facts:
        if not isinstance(fact, AttackOutcome) or (fact.attacker, fact.target) != (blow.source, blow.target):
            yield fact
        elif moved_to:
            yield replace(fact, target=moved_to)


def _changes_status(scene: Scene, who: str) -> bool:
    return any((change.who, change.what) == (who, STATUS) for change in scene.entry.changes)


def _with_status_kept(scene: Scene, who: str) -> Scene:
    changes = tuple(change for change in scene.entry.changes if (change.who, change.what) != (who, STATUS))
    return scene._replace(entry=replace(scene.entry, changes=changes))


def as_corrected(scenes: dict[int, Scene]) -> dict[int, Scene]:
    """A blow that was given back was never struck, and one that was moved struck the other. Keys are as in history."""
    found = dict(scenes)
    for place, correction in scenes.items():
        facts = correction.entry.facts
        moved_to = next((fact.target for fact in facts if isinstance(fact, BlowMoved)), None)
        for blow in facts:
            if not isinstance(blow, GivenBack) or blow.entry not in found:
                continue
            mistake = found[blow.entry]
            if _changes_status(mistake, blow.target) and _changes_status(correction, blow.target):
                mistake = _with_status_kept(mistake, blow.target)
                found[place] = _with_status_kept(found[place], blow.target)
            told = tuple(_redirected(mistake.entry.facts, blow, moved_to))
            found[blow.entry] = mistake._replace(entry=replace(mistake.entry, facts=told))
    return found
