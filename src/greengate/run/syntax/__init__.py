"""The syntax tier: whether each changed file can be parsed at all."""
