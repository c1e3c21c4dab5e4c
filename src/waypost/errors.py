"""The failures that Waypost expects. Anything else is a bug, and goes to a log file."""


class Refusal(Exception):
    """Waypost will not or cannot do this. The message names the cause and the fix."""


class Unreadable(Refusal):
    """A file is damaged, invalid or too new. It is left exactly as it is."""
