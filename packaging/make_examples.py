"""Rebuilds resources/examples/ by playing each example through the rules with fixed dice."""

from collections.abc import Sequence
from pathlib import Path
from random import Random
from typing import Any

from msgspec.structs import replace

from gmtracker import rulesets
from gmtracker.core.actions.scene import Add
from gmtracker.core.actions.turn_order import NextTurn
from gmtracker.core.engine.action import Action
from gmtracker.core.engine.history import History, make_entry
from gmtracker.core.engine.resolution import resolve
from gmtracker.core.engine.step import new_encounter
from gmtracker.core.forms.asker import Asker
from gmtracker.core.model.dice import RandomDice
from gmtracker.core.shared_forms import forms_of
from gmtracker.importing import roster, spreadsheets
from gmtracker.storage import encounter_file

ROSTERS = Path(__file__).resolve().parent / "example-rosters"
FOLDER = Path(__file__).resolve().parent.parent / "resources" / "examples"


class Table:
    def __init__(self, ruleset: str, title: str, seed: int, **options: Any) -> None:
        rules = rulesets.find(ruleset)
        self.slug = title.lower().replace(" ", "-")
        self.dice = RandomDice(Random(seed))
        party = f"Example: {title}"
        self.history = History(
            new_encounter(rules, id=self.slug[:40], title=title, party=party, options=rules.options_type(**options))
        )
        cast = roster.read(rules, spreadsheets.from_file(ROSTERS / f"{self.slug}.csv")).combatants
        self.do(Add(tuple(replace(who, id=self.id(who.name)) for who in cast)))

    @staticmethod
    def id(name: str) -> str:
        return name.lower().replace(" ", "-")

    def do(self, action: Action) -> None:
        before = self.history.fight
        assert not action.objections(before), action.objections(before)
        resolution = resolve(before, action, self.dice)
        self.history.add(make_entry(action.title(before), before, resolution.fight, resolution.facts))

    def fill(self, key: str, selected: Sequence[str] = (), **answers: Any) -> None:
        """Use a form as the GM would, by whoever has the turn."""
        fight = self.history.fight
        form = next(form for form in forms_of(rulesets.of(fight.rules)) if form.key == key)
        scopes = ("", *fight.roster)
        given = {(name, scope): value for name, value in answers.items() for scope in scopes}
        self.do(form.fill(Asker(fight, [self.id(name) for name in selected], answers=given)))

    def play(self, until_round: int, until_turn: str, plans: dict[tuple[int, str], dict[str, Any]]) -> None:
        """Everyone attacks as usual, but for the turns that have a plan."""
        while (fight := self.history.fight).round < until_round or fight.turn != self.id(until_turn):
            assert fight.turn and fight.round <= until_round
            plan = {"key": "attack", **plans.get((fight.round, fight[fight.turn].name), {})}
            if plan["key"] and fight.status(fight[fight.turn]) == "up":
                self.fill(**plan)
            self.do(NextTurn())

    def save(self) -> None:
        (FOLDER / f"{self.slug}{encounter_file.SUFFIX}").write_bytes(encounter_file.encode(self.history))


def ambush(seed: int = 2657) -> Table:
    table = Table("dragon-warriors", "Ambush on the Axbridge road", seed)
    plans: dict[tuple[int, str], dict[str, Any]] = {
        (1, "Rogue captain"): {"target": "sir-balin"},
        (1, "Maud"): {"key": "cast", "spell": "Ward", "selected": ["Fenric"]},
        (1, "Fenric"): {"target": "rogue-1"},
        (1, "Sir Balin"): {"target": "rogue-captain"},
        (1, "Rogue 1"): {"target": "fenric"},
        (1, "Rogue 2"): {"target": "fenric"},
        (1, "Rogue 3"): {"target": "sir-balin"},
        (2, "Maud"): {"key": "cast", "spell": "Ember dart", "selected": ["Rogue 3"]},
        (3, "Maud"): {"key": "cast", "spell": "Ember dart", "selected": ["Rogue 2"]},
        (4, "Maud"): {"target": "rogue-3"},
    }
    table.play(4, "Fenric", plans)
    return table


def barrow(seed: int = 7) -> Table:
    table = Table(
        "dragon-warriors",
        "The barrow at Hollin Edge",
        seed,
        critical="by_weapon",
        success_margin="damage",
        knockback="by_target_size",
        split_defence=True,
    )
    plans: dict[tuple[int, str], dict[str, Any]] = {
        (1, "Wystan"): {"target": "barrow-wight"},
        (1, "Giant spider"): {"target": "gunhild"},
        (1, "Gunhild"): {"target": "barrow-wight"},
        (1, "Brother Aldous"): {"key": "cast", "spell": "Leaden limbs", "selected": ["Giant spider"]},
        (1, "Barrow wight"): {"key": "cast", "selected": ["Wystan"]},
        (1, "Marsh adder"): {"key": ""},
    }
    table.play(2, "Brother Aldous", plans)
    return table


def mill(seed: int = 11) -> Table:
    table = Table("strike-number", "Goblins at the mill", seed)
    table.play(2, "Tamsin", {(1, "Ogre"): {"target": "hob"}, (1, "Hob"): {"target": "ogre"}})
    return table


def boarders(seed: int = 3) -> Table:
    table = Table("degrees-of-success", "Boarders on deck nine", seed)
    table.fill("condition", ["Hull stalker"], name="invisible", length="rounds", rounds=2)
    plans: dict[tuple[int, str], dict[str, Any]] = {
        (1, "Sergeant Okoro"): {"target": "void-pirate-1", "mode": "semi", "boxes": 6},
        (1, "Captain Ysolde"): {"target": "void-pirate-2", "boxes": 4},
        (1, "Void pirate 1"): {"target": "sergeant-okoro", "boxes": 6},
        (1, "Hull stalker"): {"target": "captain-ysolde", "side": "rear"},
    }
    table.play(2, "Sergeant Okoro", plans)
    return table


if __name__ == "__main__":
    for example in (ambush, barrow, mill, boarders):
        example().save()
