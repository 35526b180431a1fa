"""The GM's templates, the bestiary, and quick add."""
