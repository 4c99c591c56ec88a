"""Programs that only run another."""

WRAPPERS = {"carton exec": ""}
