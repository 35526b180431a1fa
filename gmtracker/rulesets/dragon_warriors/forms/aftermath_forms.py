"""What the GM fills in after a Dragon Warriors fight."""

from gmtracker.core.engine import targeting
from gmtracker.core.engine.action import Action, as_one_action
from gmtracker.core.forms.asker import Asker
from gmtracker.core.forms.form import Form
from gmtracker.core.forms.shared.downtime_forms import ask_who_rises, experience_form, night_form
from gmtracker.core.model.status import DEAD
from gmtracker.core.model.values.limits import MAX_SCORE, Refused
from gmtracker.rulesets.dragon_warriors import scores
from gmtracker.rulesets.dragon_warriors.actions import aftermath, nights, spell_costs
from gmtracker.rulesets.dragon_warriors.forms.combat_forms import likely_patients, wounds_need_care
from gmtracker.rulesets.dragon_warriors.sheet import CHARACTERISTICS, SCORES


def _tend(ask: Asker) -> Action:
    party = [who for who in targeting.standing(ask.fight) if who.side == "party"]
    untried = [
        who
        for who in party
        if any(p.side == "party" and p.id not in who.state.tended for p in likely_patients(ask, who))
    ]
    best = max(untried or party, key=lambda who: who.sheet.rank).id if party else None
    actor = ask.who("actor", "Healer", ask.subject or best)
    patients = likely_patients(ask, actor)
    default = [who.id for who in patients if who.side == actor.side and who.id not in actor.state.tended]
    hurt = [who for who in ask.fight.everyone() if who.state.lost and scores.status(who, ask.fight.options) is not DEAD]
    targets = ask.targets("Patients", hurt, default, scope=actor.id)
    return as_one_action(f"{actor.name} tends wounds", [aftermath.Tend(actor.id, who.id) for who in targets])


def _rank_up(ask: Asker) -> Action:
    who, options = ask_who_rises(ask), ask.fight.options
    rank, gain = who.sheet.rank + 1, None
    if aftermath.gains_a_point(options, rank):
        gain = ask.choice("characteristic", f"Rank {rank} adds 1 to", CHARACTERISTICS, span=3)
    ask.heading(f"Scores at Rank {rank}, without a shield" + (" or the Characteristic's gain" if gain else ""))
    new = {
        key: ask.number(key, label, getattr(who.sheet, key), 0, MAX_SCORE, scope=who.id, span=2)
        for key, label in SCORES.items()
    }
    if options.health == "health_points":
        new["health_points"] = ask.number(
            "health_points", "Health Points", who.sheet.health_points, 1, MAX_SCORE, scope=who.id, span=2
        )
    if options.magic == "magic_points" and scores.is_caster(who) and not spell_costs.risks_fatigue(who, options):
        new["magic_points"] = ask.number(
            "magic_points", "Magic Points", who.sheet.magic_points, 0, MAX_SCORE, scope=who.id, span=2
        )
    return aftermath.RankUp(who.id, new, gain)


def _adjust_bonus(ask: Asker) -> Action:
    due = [who for who in ask.fight.everyone() if who.state.bonus_due]
    if not due:
        raise Refused("Nobody's full Strength has crossed 16 or 19, so no weapon bonus has to change.")
    who = ask.chosen(among=due)
    label = f"Change each melee weapon's bonus by {who.state.bonus_due:+}"
    return aftermath.AdjustBonus(who.id, ask.flag("accept", label, True, span=6))


def _night(ask: Asker) -> Action:
    return night_form(ask, nights.infection_odds, rest_helps=wounds_need_care(ask.fight.options))


def _experience(ask: Asker) -> Action:
    hint = "From 1 to 10. Intelligence modifies it for each." if ask.fight.options.growth else "From 1 to 10, for each."
    return experience_form(ask, usual=3, most=10, hint=hint)


AFTERMATH_FORMS = (
    Form("tend", "Tend wounds", _tend, "aftermath", offered=wounds_need_care),
    Form("night", "Pass nights", _night, "aftermath", asks_for="party dice", starts_in="nights"),
    Form("experience", "Award experience", _experience, "aftermath", starts_in="award"),
    Form("rank_up", "Raise a Rank", _rank_up, "aftermath", starts_in="attack"),
    Form("adjust_bonus", "Adjust weapon bonus", _adjust_bonus, "aftermath"),
)
