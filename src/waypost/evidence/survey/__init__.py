"""What a repository is, read from its files. Nothing in it is run."""

from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import groupby
from pathlib import Path
from shlex import quote

from waypost.evidence.survey import guides, layout
from waypost.evidence.survey.facts import Commands, Identity, Member, Survey
from waypost.evidence.survey.languages import read_packages
from waypost.evidence.survey.package import Package
from waypost.evidence.survey.paths import language_of
from waypost.evidence.survey.stack import framework_of, tech_stack
from waypost.evidence.survey.tree import Tree

__all__ = ["Identity", "Survey", "survey"]


def survey(root: Path, files: Sequence[str]) -> Survey:
    """Describe the project at `root`. `files` are its relative POSIX paths; no other file is opened."""
    tree = Tree(root, files)
    sources = layout.source_files(tree)
    languages = Counter(map(language_of, sources))
    packages = read_packages(tree)
    folders = _by_folder(packages, languages)
    # With a single package, that package is the project, even if it sits in a subfolder.
    home = next(iter(folders)) if len(folders) == 1 else ""
    main = folders.pop(home, [])
    members = [
        Member(path=path, identity=_identity(own), commands=_commands(own)) for path, own in folders.items()
    ]

    identity = _identity(main)
    identity.name = identity.name or tree.root.name
    identity.language = identity.language or _first(name for name, _ in languages.most_common(1))
    structure = layout.structure(tree, sources, _first(package.entry_point for package in main))
    if len(members) > 1 and not structure.entry_point and not identity.framework:
        frameworks = dict.fromkeys(member.identity.framework for member in members)
        identity.type, identity.framework = "monorepo", ", ".join(filter(None, frameworks))
        structure.source_dir = ""

    return Survey(
        identity=identity,
        tech_stack=tech_stack(tree, packages),
        commands=_merged([guides.make_commands(tree), _run_from_root(_commands(main), home)]),
        structure=structure,
        env_vars=guides.env_vars(tree),
        readme=guides.readme(tree),
        packages=members,
        analyzed_files=sorted(tree.analyzed),
        notes=tree.notes,
    )


def _by_folder(packages: list[Package], languages: Counter[str]) -> dict[str, list[Package]]:
    """Each folder's manifests in its main language: a Rails app's package.json doesn't describe the app."""
    folders = {}
    for folder, group in groupby(packages, lambda package: package.folder):
        own = list(group)
        language = max((package.language for package in own), key=languages.__getitem__)
        folders[folder] = [package for package in own if package.language == language]
    return folders


def _identity(packages: list[Package]) -> Identity:
    name = _first(package.name for package in packages)
    declared = _first(package.kind for package in packages)
    framework, kind = ("", "") if declared == "library" else framework_of(packages)
    return Identity(
        name=name,
        language=_first(package.language for package in packages),
        runtime=_first(package.runtime for package in packages),
        type=kind or declared or (name and "package"),
        framework=framework,
        version=_first(package.version for package in packages),
    )


def _commands(packages: list[Package]) -> Commands:
    return _merged([package.commands for package in packages])


def _merged(candidates: list[Commands]) -> Commands:
    names = Commands.model_fields
    return Commands(**{name: _first(getattr(commands, name) for commands in candidates) for name in names})


def _run_from_root(commands: Commands, folder: str) -> Commands:
    prefix = folder and f"cd {quote(folder)} && "
    return Commands(**{name: prefix + line for name, line in commands if line})


def _first(values: Iterable[str]) -> str:
    return next(filter(None, values), "")
