"""A gate that blocks only on what a change broke. The public names are in `greengate.api`."""

__version__ = "0.2.0"
