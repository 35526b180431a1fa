"""Exact odds and forecasts, both worked out through the rules themselves."""
