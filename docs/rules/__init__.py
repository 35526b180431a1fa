"""These pages ship with the program, as its help."""
