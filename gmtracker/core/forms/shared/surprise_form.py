"""Taking a whole side by surprise."""

from gmtracker.core.actions.condition_actions import AddCondition
from gmtracker.core.engine import targeting
from gmtracker.core.engine.action import Action
from gmtracker.core.forms.asker import Asker
from gmtracker.core.forms.targets import for_each
from gmtracker.core.model.effects import Condition
from gmtracker.core.model.encounter import SIDES
from gmtracker.core.model.values.limits import Refused


def surprise_form(ask: Asker, condition: str) -> Action:
    standing = targeting.standing(ask.fight)
    sides = {side: title for side, title in SIDES.items() if any(who.side == side for who in standing)}
    if not sides:
        raise Refused("Nobody is in the fight to be surprised.")
    meanings = dict.fromkeys(sides, ask.fight.rules.conditions.get(condition, ""))
    side = ask.choice("side", "Taken by surprise", sides, "foes", kind="buttons", meanings=meanings, span=6)
    among = [who for who in standing if who.side == side]
    caught = ask.targets("Untick anyone who is ready", among, [who.id for who in among], scope=side)
    return for_each("Surprise", caught, lambda who: AddCondition(who, Condition(condition)))
