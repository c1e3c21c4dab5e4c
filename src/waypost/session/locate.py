"""Finding the project that a folder belongs to. `hooks/launch` makes the same walk, roughly."""

import os

from waypost.errors import Refusal

LOCAL = ".waypost/local"
CONFIG = ".waypost/config.toml"

# The state paths that mark a project. Other programs use the plain names too, so those are ours
# only when they hold these keys.
MARKERS: dict[str, tuple[bytes, ...]] = {
    ".waypost/workflows": (),
    ".onboardme/state.json": (),
    "data/state/master_state.json": (),
    "workspace.json": (b'"active_project"', b'"projects"'),
    "state.json": (b'"current_frame"', b'"project_name"'),
}
_PRIVATE_FOLDERS = (".waypost", ".onboardme")
STATE_FOLDERS = (".waypost/", ".onboardme/", "data/state/")
LARGEST_STATE = 32 * 1024 * 1024
NO_PROJECT = (
    "No Waypost project here. Start one with /init-project (waypost init research, coding or writing), "
    "or a game with /prepare-game."
)


def is_state(path: str) -> bool:
    """Whether a project-relative path is one where Waypost keeps its books."""
    return path.startswith(STATE_FOLDERS) or os.path.basename(path) in MARKERS


def marked(root: str, marker: str) -> bool:
    path = os.path.join(root, marker)
    if os.path.isdir(path):
        return not marker.endswith(".json") and bool(os.listdir(path))
    if not os.path.isfile(path):
        return False
    # A good copy shows that the file was ours before it was damaged.
    if not MARKERS[marker] or os.path.exists(os.path.join(root, LOCAL, "good", marker)):
        return True
    with open(path, "rb") as file:
        content = file.read(LARGEST_STATE).replace(b"\0", b"").lower()
    return all(key in content for key in MARKERS[marker])


def lost_markers(folder: str) -> list[str]:
    """The state files that were deleted from this folder and still have a good copy."""
    copies = (marker for marker in MARKERS if os.path.isfile(os.path.join(folder, LOCAL, "good", marker)))
    return [marker for marker in copies if not os.path.lexists(os.path.join(folder, marker))]


def find_root(*starts: str) -> str | None:
    """The nearest project at or above the first of these folders that lies in one."""
    for start in filter(None, starts):
        folders = _upwards(start)
        for index, folder in enumerate(folders):
            if any(marked(folder, marker) for marker in MARKERS):
                return _workspace_of(folder, folders[index + 1 :]) or folder
            if main := _main_checkout(folder):
                return find_root(os.path.join(main, os.path.relpath(folders[0], folder)))
            if os.path.isdir(os.path.join(folder, ".git")):
                break
    return None


def _upwards(start: str) -> list[str]:
    folder = os.path.realpath(start)
    for private in _PRIVATE_FOLDERS:  # The hunt's worktree in there may hold a copy of the state.
        folder = (folder + os.sep).split(f"{os.sep}{private}{os.sep}")[0].rstrip(os.sep) or os.sep
    folders = [folder]
    while (parent := os.path.dirname(folders[-1])) != folders[-1]:
        folders.append(parent)
    return folders


def _workspace_of(folder: str, parents: list[str]) -> str | None:
    if os.path.isdir(os.path.join(folder, ".waypost")):
        return None
    return next((parent for parent in parents if marked(parent, "workspace.json")), None)


def worktree_link(folder: str) -> str:
    """Where its `.git` file points, if `folder` is the top of a linked git worktree."""
    pointer = os.path.join(folder, ".git")
    if not os.path.isfile(pointer):
        return ""
    with open(pointer, "rb") as file:
        target = os.fsdecode(file.readline(4096)).removeprefix("gitdir:").strip()
    return target if os.path.basename(os.path.dirname(target)) == "worktrees" else ""


def _main_checkout(folder: str) -> str | None:
    main, found, _ = worktree_link(folder).rpartition("/.git/worktrees/")
    main = os.path.realpath(os.path.join(folder, main)) if found else ""
    # A main checkout is never itself a pointer, so no chain of them can loop.
    return main if main and os.path.isdir(os.path.join(main, ".git")) else None


def inside(root: str, path: str) -> str:
    """The full path of a project file. Refuses `..`, other folders and symlinks that lead out."""
    full = os.path.join(root, path)
    if "\0" in full or not os.path.join(os.path.realpath(full), "").startswith(os.path.join(root, "")):
        raise Refusal(f"{path} leads outside the project. Use a path inside it, with no symlink out.")
    return full


def local_folder(root: str, name: str = "") -> str:
    """A folder under `.waypost/local`, made on first use and hidden from git."""
    folder = inside(root, os.path.join(LOCAL, name))
    ignore = os.path.join(root, LOCAL, ".gitignore")
    if not (os.path.isdir(folder) and os.path.lexists(ignore)):
        os.makedirs(folder, exist_ok=True)
        with open(inside(root, ignore), "w", encoding="utf-8") as file:
            file.write("*\n")
    return folder
