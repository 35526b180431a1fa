"""The forms that every ruleset has."""
