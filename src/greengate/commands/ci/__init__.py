"""Checking the change that a CI job was started for."""
