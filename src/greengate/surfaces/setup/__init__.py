"""Putting greengate into a repository: git hooks, pre-commit's configuration and CI files."""
