"""The files that `greengate init` writes."""
