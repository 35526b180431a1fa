"""Degrees of Success actions, and the rules that they share."""
