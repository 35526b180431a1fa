"""Rosters: tables of combatants, read into sheets and written out again."""
