"""Damage, conditions and counters, and what they do each round."""
