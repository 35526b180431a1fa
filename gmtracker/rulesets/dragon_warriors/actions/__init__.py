"""Dragon Warriors actions, and the rules that they share."""
