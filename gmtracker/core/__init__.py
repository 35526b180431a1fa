"""What every ruleset shares: dice, the encounter, turns, conditions and history."""
