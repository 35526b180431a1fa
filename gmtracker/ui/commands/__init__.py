"""What the GM can ask for, in groups."""
