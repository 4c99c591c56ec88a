"""From a repository's files to its profile. Nothing here executes anything."""
