"""From a repository's files to its profile, with nothing executed. Only an audit of a base starts a program."""
