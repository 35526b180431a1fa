"""Brings up to date what older releases stored for this ruleset."""

from gmtracker.core.model.upgrades import OldFacts, RawData, Upgrades, rename_fact_fields

_FACTS_OF_VERSION_1: OldFacts = {
    ("made", "failed", "always", "never"): {"who": "attacker", "whom": "target", "terms": "terms", "rolls": "rolls"},
    ("least",): {"who": "actor", "whom": "target"},
    ("miss",): {"who": "attacker", "whom": "target", "name": "weapon"},
    ("hit",): {"who": "attacker", "whom": "target", "name": "weapon", "amount": "amount", "rolls": "rolls"},
}


class StrikeNumberUpgrades(Upgrades):
    def fact(self, raw: RawData, version: int) -> None:
        rename_fact_fields(raw, _FACTS_OF_VERSION_1)
