"""What greengate does for a coding agent, whichever program runs it. Start at `session.py`."""
