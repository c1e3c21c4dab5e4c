"""The libraries that the full stack needs: finding them, and installing them on first use.

They live in a virtual environment named after the pins and the Python, so a change to either
builds a new one. Standard library only.
"""

import os
import sys
import zlib

from waypost.errors import Refusal
from waypost.host.commands import PLUGIN_ROOT, user_folder

PINS = os.path.join(PLUGIN_ROOT, "requirements.txt")
_READY = "ready"
_HEALTH_CHECK = "import click, filelock, frontmatter, jinja2, pydantic_core, rich"
_SECONDS = 240  # The hooks that may install are given 300.


def data_folders() -> list[str]:
    """Where an environment may be, in the order of `hooks/python.sh`. A new one goes in the first."""
    cache = os.path.join(os.environ.get("XDG_CACHE_HOME") or os.path.expanduser("~/.cache"), "waypost")
    # The client tells hooks their data folder, but not the Bash tool.
    data = os.path.join(user_folder(), "plugins", "data")
    names = sorted(os.listdir(data)) if os.path.isdir(data) else []
    installed = [os.path.join(data, name) for name in names if name.startswith("waypost-")]
    return [*filter(None, [os.environ.get("CLAUDE_PLUGIN_DATA")]), cache, *installed]


def _name() -> str:
    with open(PINS, "rb") as file:
        pins = zlib.crc32(file.read().replace(b"\r", b""))
    return f"env-{sys.implementation.cache_tag}-{pins:08x}"


def find() -> str | None:
    """The folder of the libraries, if they are installed."""
    name = _name()
    for folder in data_folders():
        libraries = _libraries(os.path.join(folder, name))
        if os.path.isfile(os.path.join(folder, name, _READY)) and os.path.isdir(
            os.path.join(libraries, "pydantic")
        ):
            return libraries
    return None


def activate(may_install: bool) -> bool:
    libraries = find() or (may_install and install())
    if libraries:
        sys.path.append(libraries)
        os.environ["PYDANTIC_DISABLE_PLUGINS"] = "__all__"  # Looking for them reads every package's metadata.
    return bool(libraries)


def _libraries(environment: str) -> str:
    nested = ("Lib",) if os.name == "nt" else ("lib", f"python{sys.version_info[0]}.{sys.version_info[1]}")
    return os.path.join(environment, *nested, "site-packages")


def install() -> str:
    import sqlite3

    folder = data_folders()[0]
    try:
        os.makedirs(folder, exist_ok=True)
        # The one lock in the standard library that works everywhere and dies with its holder.
        lock = sqlite3.connect(os.path.join(folder, "install.lock"), timeout=_SECONDS)
        try:
            lock.execute("begin exclusive")
            return find() or _build(folder)
        finally:
            lock.close()
    except (OSError, sqlite3.Error) as error:
        raise _off(f"{folder} cannot be used ({error})", "Make that folder writable") from None


def _build(folder: str) -> str:
    import shutil
    from importlib.util import find_spec

    if sys.stderr.isatty():
        print("Waypost is installing its libraries; this happens once.", file=sys.stderr)
    target = os.path.join(folder, _name())
    python = os.path.join(target, *(("Scripts", "python.exe") if os.name == "nt" else ("bin", "python")))
    pins = ["--require-hashes", "--only-binary=:all:", "-r", PINS]
    shutil.rmtree(target, ignore_errors=True)
    network = "Check the network and your pip settings"
    if find_spec("ensurepip") is None and (uv := shutil.which("uv")):
        _run([sys.executable, "-I", "-m", "venv", "--without-pip", target], folder, "Check your Python")
        _run([uv, "pip", "install", "--python", python, "--compile-bytecode", *pins], folder, network)
    else:
        _run(
            [sys.executable, "-I", "-m", "venv", target], folder, "Install python3-venv (for ensurepip) or uv"
        )
        pip = [python, "-I", "-m", "pip", "install", "--no-input", "--no-user", "--no-deps", "--retries=2"]
        _run([*pip, *pins], folder, network)
    _run([python, "-I", "-c", _HEALTH_CHECK], folder, f"Delete {target}")
    with open(os.path.join(target, _READY), "w", encoding="utf-8"):
        return _libraries(target)


def _run(command: list[str], folder: str, fix: str) -> None:
    import subprocess

    try:
        done = subprocess.run(
            command, cwd=folder, stdin=subprocess.DEVNULL, capture_output=True, timeout=_SECONDS
        )
    except subprocess.TimeoutExpired:
        raise _off(f"it took over {_SECONDS} s", fix) from None
    if done.returncode:
        log = os.path.join(folder, "install.log")
        with open(log, "wb") as file:
            file.write(done.stdout + done.stderr)
        raise _off(f"see {log}", fix)


def _off(cause: str, fix: str) -> Refusal:
    return Refusal(
        f"Gates are off, because its libraries could not be installed: {cause}. "
        f"{fix}; the next start tries again."
    )
