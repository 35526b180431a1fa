"""Dialogs, which open inside the window."""
