"""A forecast's figures, with the tactics that they rest on."""

from math import sqrt
from typing import Any, NamedTuple

from gmtracker.analysis.simulation import MAX_ROUNDS, Tally, contenders
from gmtracker.core.model.encounter import SIDES, Encounter

TACTICS = (
    "Each keeps to their foe, or picks one among the enemies standing, and uses their first usable weapon. "
    "Those who cannot attack do what gets them back into the fight. Whoever has the turn has yet to act. "
    f"A side has lost when all of it is down; after {MAX_ROUNDS} rounds a fight is undecided. Nobody flees or heals."
)


class Outlook(NamedTuple):
    name: str
    side: str
    down: float
    dead: float | None  # None where the ruleset leaves death to the GM


class Forecast(NamedTuple):
    fights: int
    wins: dict[str, float]
    undecided: float
    party_death: float | None
    outlooks: list[Outlook]
    rounds: dict[int, float]
    left_out: str

    @property
    def margin(self) -> float:
        """No share is further than this from the truth, 19 times in 20."""
        return min(1.0, 0.98 / sqrt(self.fights))

    @property
    def mean_rounds(self) -> float:
        return sum(rounds * share for rounds, share in self.rounds.items())


def _left_out(fight: Encounter) -> str:
    playing = contenders(fight)
    remarks = [remark for who in playing for remark in fight.rules.left_out(who)]
    if out := [who.name for who in fight.everyone() if who not in playing and who.presence in ("present", "reserve")]:
        remarks.append(f"{', '.join(out)} stay{'s' * (len(out) == 1)} out")
    return " ".join(filter(None, (*(f"{remark}." for remark in remarks), fight.rules.forecast_remark)))


def forecast_of(fight: Encounter, tally: Tally) -> Forecast:
    fights, deadly = tally.fights, fight.rules.decides_death
    playing = sorted(contenders(fight), key=lambda who: (who.side != "party", fight.roster.index(who.id)))
    return Forecast(
        fights,
        {side: tally.wins[side] / fights for side in ("party", "foes")},
        (fights - tally.wins.total()) / fights,
        tally.party_deaths / fights if deadly else None,
        [
            Outlook(w.name, SIDES[w.side], tally.down[w.id] / fights, tally.dead[w.id] / fights if deadly else None)
            for w in playing
        ],
        {rounds: count / fights for rounds, count in sorted(tally.rounds.items())},
        _left_out(fight),
    )


def as_json(forecast: Forecast, seed: int) -> dict[str, Any]:
    combatants: dict[str, Any] = {}
    for fate in forecast.outlooks:
        name = fate.name
        while name in combatants:
            name += " (another)"
        combatants[name] = {"down": fate.down, "dead": fate.dead}
    shared = {
        name: getattr(forecast, name) for name in ("fights", "wins", "undecided", "party_death", "margin", "rounds")
    }
    return {**shared, "seed": seed, "combatants": combatants, "tactics": TACTICS, "left_out": forecast.left_out}


def as_text(forecast: Forecast, seed: int) -> str:
    lines = [
        f"{forecast.fights:,} fights, seed {seed}, margin of error ±{forecast.margin:.1%}",
        f"The party wins {forecast.wins['party']:.1%}, the foes {forecast.wins['foes']:.1%}, "
        f"undecided {forecast.undecided:.1%}",
        f"It lasts {forecast.mean_rounds:.1f} rounds on average",
    ]
    if forecast.party_death is not None:
        lines.append(f"Someone in the party dies: {forecast.party_death:.1%}")
    width = max(len(fate.name) for fate in forecast.outlooks)
    lines += ["", f"{'':{width}}    Down" + "    Dead" * (forecast.party_death is not None)]
    lines += [
        f"{f.name:{width}}  {f.down:6.1%}" + ("" if f.dead is None else f"  {f.dead:6.1%}") for f in forecast.outlooks
    ]
    return "\n".join([*lines, "", TACTICS, forecast.left_out]).strip() + "\n"
