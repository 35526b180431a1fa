"""What the GM fills in under Dragon Warriors."""
