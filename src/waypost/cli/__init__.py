"""The way in from a shell."""
