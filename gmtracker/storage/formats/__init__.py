"""The one versioned codec, and the upgrades that it applies."""
