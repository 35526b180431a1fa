"""Forms as plain functions, and those that every ruleset has."""
