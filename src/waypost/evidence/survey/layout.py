"""Where things are: the code, the tests and the settings."""

import re
from collections import Counter
from collections.abc import Iterable

from waypost.evidence.survey.facts import Structure
from waypost.evidence.survey.paths import TEST_FOLDERS, is_own, is_test, language_of
from waypost.evidence.survey.tree import Tree

MAX_KEY_DIRECTORIES = 12
MAX_CONFIG_FILES = 30
# These can outnumber the real code, and are not where a newcomer should start.
_SUPPORT = frozenset({"ci", "config", "db", "migrations", "script", "scripts"})
_CONFIG = re.compile(
    r"\.(toml|ya?ml|ini|cfg|json|gradle|kts)$|\.config\.\w+$|^\.\w+rc$"
    r"|^(Dockerfile|Makefile|Procfile|Gemfile|Rakefile|pom\.xml|go\.mod|justfile)(\.dev)?$"
)


def source_files(tree: Tree) -> list[str]:
    code = (path for path in tree.files if language_of(path) and is_own(path))
    return [path for path in code if path.partition("/")[0] not in _SUPPORT]


def structure(tree: Tree, sources: list[str], entry_point: str) -> Structure:
    source_dir = _home_of(sources)
    tests = [path for path in tree.files if language_of(path) and is_test(path)]
    config = [path for path in tree.files if "/" not in path and _CONFIG.search(path) and "lock" not in path]
    return Structure(
        entry_point=entry_point,
        source_dir=source_dir,
        test_dir=_commonest(map(_test_folder, tests)),
        key_directories=_key_directories(sources, source_dir),
        config_files=config[:MAX_CONFIG_FILES],
    )


def _home_of(paths: list[str]) -> str:
    """The folder that holds most of the files, followed down as long as it holds nothing else."""
    home = _commonest(_step(path, "") for path in paths)
    inside = [path for path in paths if path.startswith(f"{home}/")]
    if len(inside) * 2 < len(paths):
        return ""
    while len(steps := {_step(path, home) for path in inside}) == 1 and home not in steps:
        home = steps.pop()
    return home


def _key_directories(sources: list[str], source_dir: str) -> list[str]:
    """The folders with most code: the source folder's own children, and elsewhere the top two levels."""
    folders = Counter(
        _step(path, source_dir if path.startswith(f"{source_dir}/") else _step(path, "")) for path in sources
    )
    del folders[""]
    return [folder for folder, _ in folders.most_common(MAX_KEY_DIRECTORIES)]


def _step(path: str, folder: str) -> str:
    """The next folder on the way from `folder` down to the file, or `folder` if the file is right there."""
    end = path.find("/", len(folder) + 1)
    return path[:end] if end > 0 else folder


def _test_folder(path: str) -> str:
    folders = path.split("/")[:-1]
    depth = next((index + 1 for index, name in enumerate(folders) if name in TEST_FOLDERS), 0)
    return "/".join(folders[:depth])


def _commonest(names: Iterable[str]) -> str:
    return next((name for name, _ in Counter(names).most_common(1)), "")
