"""What can happen under Dragon Warriors, each with its wording."""
