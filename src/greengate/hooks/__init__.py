"""Running a project's pre-commit hooks, through prek or pre-commit."""
