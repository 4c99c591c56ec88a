"""Gleam."""
