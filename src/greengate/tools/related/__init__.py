"""Narrower test runs. Each function answers None, for the full run, wherever it cannot be sure."""
