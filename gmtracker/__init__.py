"""GM Tracker: a combat tracker that knows the rules."""

__version__ = "1.0.0"
