"""Claude Code, Codex, Gemini, Copilot and Cursor: programs that run an agent and call our hook at its events."""
