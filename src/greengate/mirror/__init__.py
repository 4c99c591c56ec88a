"""A true checkout of any tree, with its own copy of the dependencies, and the audit of it."""
