"""The registry of rulesets. The first is the default."""

from gmtracker.core.model.limits import Refused
from gmtracker.core.ruleset import Ruleset
from gmtracker.rulesets import degrees_of_success, dragon_warriors, strike_number

RULESETS = {package.RULES.id: package.RULES for package in (dragon_warriors, strike_number, degrees_of_success)}


def find(ruleset_id: str) -> Ruleset:
    if ruleset_id not in RULESETS:
        raise Refused(f"“{ruleset_id[:40]}” is not a ruleset that this version knows; it has {', '.join(RULESETS)}")
    rules: Ruleset = RULESETS[ruleset_id]
    return rules
