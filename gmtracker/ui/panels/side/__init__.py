"""The side panel and its pages."""
