"""The dialogs that add and edit combatants, and the library that they come from."""
