"""Programs that only run another."""

WRAPPERS = {"bundle exec": ""}
