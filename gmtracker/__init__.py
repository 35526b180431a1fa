"""GM Tracker: a combat tracker that knows the rules."""

__version__ = "2.0.0"
