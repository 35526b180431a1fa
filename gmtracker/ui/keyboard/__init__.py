"""The keymap in force, the naming of pressed keys, and their way to a command."""
