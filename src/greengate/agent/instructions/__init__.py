"""One catalogue of the instructions that a repository and its user hold, and their delivery to an agent."""
