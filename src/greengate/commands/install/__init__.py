"""`greengate install` and `uninstall`, for git hooks."""
