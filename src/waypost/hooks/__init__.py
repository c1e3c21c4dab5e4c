"""The way in for Claude Code's events."""
