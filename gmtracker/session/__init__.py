"""What the GM has open, and the only place where it changes."""
