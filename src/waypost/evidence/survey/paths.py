"""What a path's name says about the file."""

import posixpath
import re

LANGUAGES = {
    ".py": "Python",
    ".js": "JavaScript",
    ".jsx": "JavaScript",
    ".mjs": "JavaScript",
    ".cjs": "JavaScript",
    ".ts": "TypeScript",
    ".tsx": "TypeScript",
    ".go": "Go",
    ".rs": "Rust",
    ".java": "Java",
    ".kt": "Kotlin",
    ".scala": "Scala",
    ".rb": "Ruby",
    ".php": "PHP",
    ".cs": "C#",
    ".c": "C",
    ".cc": "C++",
    ".cpp": "C++",
    ".swift": "Swift",
    ".ex": "Elixir",
    ".dart": "Dart",
    ".lua": "Lua",
    ".r": "R",
    ".sh": "Shell",
}
TEST_FOLDERS = frozenset({"test", "tests", "spec", "__tests__", "e2e", "testdata"})
_BORROWED = frozenset({"vendor", "node_modules", "third_party"})
_SIDE_SHOWS = frozenset({"doc", "docs", "example", "examples", "fixtures", "fuzz", "templates"})
_TEST_NAME = re.compile(r"^test_|^(tests?|conftest)\.|[._](test|spec)\.\w+$|[a-z]Tests?\.\w+$")


def language_of(path: str) -> str:
    return LANGUAGES.get(posixpath.splitext(path)[1].lower(), "")


def is_test(path: str) -> bool:
    *folders, name = path.split("/")
    return not TEST_FOLDERS.isdisjoint(folders) or bool(language_of(name) and _TEST_NAME.search(name))


def is_own(path: str) -> bool:
    """Whether the file is part of the product, and not of a test, an example or somebody else's code."""
    folders = path.split("/")[:-1]
    # In a JVM project the folders below src/main spell a package name, such as com/example.
    if "main" in folders:
        folders = folders[: folders.index("main")]
    aside = any(name.startswith(".") or name in _BORROWED or name in _SIDE_SHOWS for name in folders)
    return not aside and not is_test(path)
