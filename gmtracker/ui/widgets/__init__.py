"""Small widgets and the theme, which know nothing of fights."""
