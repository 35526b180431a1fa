"""One module for each example. Its `play()` plays a roster from this folder through the rules, with fixed dice."""
