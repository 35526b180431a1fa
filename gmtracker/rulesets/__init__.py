"""The registry of rulesets. The first is the default."""

from gmtracker.core.engine.step import AnyRules
from gmtracker.core.model.limits import Refused
from gmtracker.core.ruleset import AnyRuleset
from gmtracker.rulesets import degrees_of_success, dragon_warriors, strike_number

_BUILT_IN: tuple[AnyRuleset, ...] = (dragon_warriors.RULESET, strike_number.RULESET, degrees_of_success.RULESET)
RULESETS = {ruleset.rules.id: ruleset for ruleset in _BUILT_IN}


def register(ruleset: AnyRuleset) -> None:
    ruleset.check()
    RULESETS[ruleset.rules.id] = ruleset


def all_rules() -> list[AnyRules]:
    return [ruleset.rules for ruleset in RULESETS.values()]


def find(ruleset_id: str) -> AnyRules:
    if ruleset_id not in RULESETS:
        raise Refused(f"“{ruleset_id[:40]}” is not a ruleset that this version knows; it has {', '.join(RULESETS)}")
    return RULESETS[ruleset_id].rules


def of(rules: AnyRules) -> AnyRuleset:
    """A fight knows only its rules. This gives the display, the forms and the rest that go with them."""
    return RULESETS[rules.id]
