"""What is stored: plain, immutable data."""
