"""Projects that only a Makefile describes."""
