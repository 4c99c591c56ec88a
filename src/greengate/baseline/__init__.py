"""Telling what a change broke from what the base already had: isolate, audit, match."""
