"""The three reasons why something stored cannot be read."""

from gmtracker.core.model.values.limits import Refused


class Damaged(Refused):
    """It is ours, but broken."""


class Foreign(Refused):
    """It is another program's, or another kind of file."""


class TooNew(Refused):
    """A newer release wrote it. It is never moved or rewritten."""
