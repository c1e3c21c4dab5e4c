"""A user who has never run Waypost, and copies of the plugin for them to install."""

import shutil
import subprocess

from tests.support import client
from tests.support.folder import PLUGIN, Folder


def newcomer(tmp_path, wheelhouse, name="project"):
    """An empty HOME, and pip settings that lead only to the local wheels."""
    folder = Folder(tmp_path / name, tmp_path / "home")
    folder.env |= {"PIP_NO_INDEX": "1", "PIP_FIND_LINKS": str(wheelhouse), "TMPDIR": str(tmp_path)}
    return folder


def copy_of_plugin(target):
    """What a clone would hold, uncommitted work included."""
    listing = ["git", "ls-files", "-z", "--cached", "--others", "--exclude-standard"]
    for path in subprocess.run(listing, cwd=PLUGIN, capture_output=True, text=True, check=True).stdout.split(
        "\0"
    ):
        if (PLUGIN / path).is_file() and not path.startswith("tests/"):
            (target / path).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy2(PLUGIN / path, target / path)
    return target


def with_claude(folder):
    """Put the real client on PATH, with a dummy key and a model address on loopback."""
    tools = folder.home / "tools"
    tools.mkdir()
    (tools / "claude").symlink_to(client.CLIENT)
    folder.env |= client.offline(9) | {"PATH": f"{tools}:{folder.env['PATH']}"}
    return folder
