"""What outlasts a conversation: notes, MEMORY.md and the history of verdicts."""
