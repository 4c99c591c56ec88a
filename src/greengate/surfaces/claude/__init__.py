"""Claude Code: its hooks, and their installation."""
