"""Node: package.json, run with whichever package manager left its lock file."""

import posixpath

from pydantic import BaseModel, Field

from waypost.evidence.survey.facts import Commands
from waypost.evidence.survey.package import Package, capture
from waypost.evidence.survey.tree import Tree

_MANAGERS = {"pnpm-lock.yaml": "pnpm", "yarn.lock": "yarn", "bun.lock": "bun", "bun.lockb": "bun"}
_SCRIPTS = {"run": "start", "dev": "dev", "test": "test", "build": "build", "lint": "lint"}
_ENTRY_POINTS = [
    f"{folder}{stem}.{suffix}"
    for folder in ("src/", "")
    for stem in ("index", "main", "server", "app")
    for suffix in ("ts", "tsx", "js", "jsx")
]


class _Manifest(BaseModel):
    name: str = ""
    version: str = ""
    main: str | bool = ""
    bin: str | dict[str, str] = {}
    engines: dict[str, str] | list[str] = {}
    scripts: dict[str, object] = {}
    dependencies: dict[str, object] = {}
    dev: dict[str, object] = Field({}, alias="devDependencies")


def read(tree: Tree, path: str) -> Package:
    file = _Manifest.model_validate_json(tree.read(path))
    folder = posixpath.dirname(path)
    manager = _MANAGERS.get(posixpath.basename(tree.nearest(folder, *_MANAGERS)), "npm")
    # `npm init` writes a test script that only fails.
    scripts = {name: str(line) for name, line in file.scripts.items() if "no test specified" not in str(line)}
    binaries = [file.bin] if isinstance(file.bin, str) else list(file.bin.values())
    started = capture(r"\b(?:node|nodemon|tsx|ts-node) ([\w./-]+)", scripts.get("start", ""))
    node = file.engines.get("node") if isinstance(file.engines, dict) else None
    typed = "typescript" in file.dev or any(name.endswith("tsconfig.json") for name in tree.under(folder))
    return Package(
        path,
        "TypeScript" if typed else "JavaScript",
        name=file.name,
        version=file.version,
        runtime=f"Node.js {node}" if node else "Bun" if manager == "bun" else "Node.js",
        entry_point=tree.first(folder, started, str(file.main), *binaries, *_ENTRY_POINTS),
        kind="executable" if binaries else "",
        dependencies=list(file.dependencies),
        extras=list(file.dev),
        commands=Commands(
            **{purpose: f"{manager} run {name}" for purpose, name in _SCRIPTS.items() if name in scripts}
        ),
    )
