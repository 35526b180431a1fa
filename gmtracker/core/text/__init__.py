"""Putting fights and sheets into words, and reading sheets back."""
