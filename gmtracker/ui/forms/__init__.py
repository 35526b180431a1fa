"""Editors for described fields."""
