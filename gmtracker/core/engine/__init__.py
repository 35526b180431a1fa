"""The one pure step, and turns, conditions, damage and history."""
