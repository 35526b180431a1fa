"""Summaries and the players' view."""
