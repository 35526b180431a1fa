"""The players' recap: a fight or a day told as a story."""
