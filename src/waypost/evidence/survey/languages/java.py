"""Java and Kotlin: Maven's pom.xml and Gradle's build scripts."""

import posixpath
import re
from xml.etree import ElementTree

from waypost.evidence.survey.facts import Commands
from waypost.evidence.survey.package import Package, capture
from waypost.evidence.survey.tree import Tree

_MAIN_CLASS = re.compile(r"(Application|/Main|/App)\.(java|kt)$")
_JAVA_PROPERTIES = ("java.version", "maven.compiler.release", "maven.compiler.source")
_GRADLE_DEPENDENCY = re.compile(r"""^[ \t]*(\w+)[ (]+["']([\w.-]+:[\w.-]+)""", re.MULTILINE)
_GRADLE_PLUGIN = re.compile(r"""^[ \t]*id[ (]+["']([\w.-]+)""", re.MULTILINE)


def read_maven(tree: Tree, path: str) -> Package:
    pom, folder = ElementTree.fromstring(tree.read(path)), posixpath.dirname(path)
    properties = {_tag(element): (element.text or "").strip() for element in pom.iterfind("{*}properties/*")}

    def value(element: ElementTree.Element, child: str) -> str:
        text = element.findtext(f"{{*}}{child}", "").strip()
        return properties.get(text[2:-1], "") if text.startswith("${") else text

    def coordinates(element: ElementTree.Element) -> str:
        return f"{value(element, 'groupId')}:{value(element, 'artifactId')}"

    declared = pom.findall("{*}dependencies/{*}dependency")
    needed = [coordinates(element) for element in declared if value(element, "scope") != "test"]
    java = next((properties[name] for name in _JAVA_PROPERTIES if name in properties), "")
    maven = _wrapper(tree, folder, "mvnw") or "mvn"
    return Package(
        path,
        _language(tree, folder),
        name=value(pom, "artifactId"),
        version=value(pom, "version"),
        runtime=f"Java {java}".strip(),
        entry_point=_main_class(tree, folder),
        dependencies=needed,
        extras=[coordinates(element) for element in [*declared, *pom.iterfind(".//{*}plugin")]],
        commands=Commands(
            run=f"{maven} spring-boot:run" if _uses_spring_boot(needed) else "",
            test=f"{maven} test",
            build=f"{maven} package",
        ),
    )


def read_gradle(tree: Tree, path: str) -> Package:
    text, folder = tree.read(path), posixpath.dirname(path)
    settings = tree.read(tree.first(folder, "settings.gradle", "settings.gradle.kts"))
    declared, plugins = _GRADLE_DEPENDENCY.findall(text), _GRADLE_PLUGIN.findall(text)
    needed = [name for scope, name in declared if not scope.startswith("test")]
    java = capture(r"(?:JavaLanguageVersion\.of\(|jvmToolchain\(|JavaVersion\.VERSION_(?:1_)?)(\d+)", text)
    gradle = _wrapper(tree, folder, "gradlew") or "gradle"
    task = "bootRun" if _uses_spring_boot(needed) else "run" if "application" in plugins else ""
    return Package(
        path,
        _language(tree, folder),
        name=capture(r"""rootProject\.name\s*=\s*["']([^"'\n]+)""", settings),
        version=capture(r"""^version[ =]+["']([^"'$\n]+)["']""", text),
        runtime=f"Java {java}".strip(),
        entry_point=_main_class(tree, folder),
        kind="executable" if "application" in plugins else "",
        dependencies=needed,
        extras=[name for _, name in declared] + plugins,
        commands=Commands(run=task and f"{gradle} {task}", test=f"{gradle} test", build=f"{gradle} build"),
    )


def _tag(element: ElementTree.Element) -> str:
    return element.tag.rpartition("}")[2]


def _wrapper(tree: Tree, folder: str, name: str) -> str:
    return tree.first(folder, name) and f"./{name}"


def _uses_spring_boot(dependencies: list[str]) -> bool:
    return any(":spring-boot-starter" in name for name in dependencies)


def _language(tree: Tree, folder: str) -> str:
    return "Kotlin" if tree.under(posixpath.join(folder, "src/main/kotlin")) else "Java"


def _main_class(tree: Tree, folder: str) -> str:
    return next(filter(_MAIN_CLASS.search, tree.under(posixpath.join(folder, "src/main"))), "")
