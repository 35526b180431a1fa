"""Dice, numbers and names, with their limits."""
