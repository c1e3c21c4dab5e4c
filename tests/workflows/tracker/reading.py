"""What the tracker's tests look at."""

from waypost.errors import Unreadable
from waypost.workflows import tracker
from waypost.workflows.project import open_project

PASSED, FAILED = "3 passed, 1 skipped in 0.1s", "1 failed, 2 passed in 0.1s"
ATTESTED = ("--documented", "--reviewed")


def state(folder, name="master_state"):
    return folder.read(f"data/state/{name}.json")


def saved(folder):
    return {file.name: file.read_bytes() for file in (folder / "data/state").iterdir()}


def item(folder, id):
    [summary] = folder.run("status", "--json").json["workflows"]
    return next(item for item in summary["items"] if item["id"] == id)


def faults(folder):
    """Every breach of a rule, within a file or across files."""
    with open_project(folder.root, "test") as project:
        found = []
        for path, format in tracker.documents(project):
            try:
                found += format.breaches(path, project.store.load(format, path))
            except Unreadable as error:
                return [str(error)]
        return [*found, *tracker.faults(project)]
