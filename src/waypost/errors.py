"""The failures that Waypost expects. Anything else is a bug, and goes to a log file."""


class Refusal(Exception):
    """Waypost will not or cannot do this. The message names the cause and the fix."""


class Unreadable(Refusal):
    """A file is damaged, invalid or too new. It is left exactly as it is."""


def explain_failure(error: Exception, root: str | None) -> str:
    """What an error boundary says. A bug's traceback goes to a log file."""
    if isinstance(error, Refusal):
        return str(error)
    if isinstance(error, OSError):
        return (
            f"Could not use {error.filename or 'a file'}: {error.strerror or error}.\n"
            "  The saved state is intact. Check the free space and the permissions, then try again."
        )
    import os
    import tempfile
    import traceback

    local = os.path.join(root or "", ".waypost", "local")
    in_project = root and os.path.isdir(local) and os.path.realpath(local) == local
    log = os.path.join(local, "error.log") if in_project else ""
    try:
        if not log or os.path.islink(log):
            descriptor, log = tempfile.mkstemp(prefix="waypost-", suffix=".log")
            os.close(descriptor)
        with open(log, "w", encoding="utf-8", errors="replace") as file:
            traceback.print_exception(error, file=file)
    except OSError:
        log = "no log, which could not be written"
    return f"This {type(error).__name__} is a bug in Waypost. The details are in {log}. Run: waypost doctor"
