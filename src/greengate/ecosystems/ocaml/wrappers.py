"""Programs that only run another."""

WRAPPERS = {"opam exec": "--switch"}
