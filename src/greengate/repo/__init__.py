"""The only code that speaks to git: changes, snapshots and mirrors."""
