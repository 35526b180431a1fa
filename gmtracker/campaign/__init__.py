"""The party, its timeline of chapters, and its prepared encounters."""
