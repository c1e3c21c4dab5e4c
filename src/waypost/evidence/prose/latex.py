"""Reads LaTeX. Macros are not expanded, and `\\input` is not followed."""

import re
from typing import Any

from pylatexenc import latexwalker as nodes
from pylatexenc.macrospec import EnvironmentSpec, LatexContextDb, MacroSpec

from waypost.evidence.prose.manuscript import CITE, Block, Manuscript, cite_keys

_HEADINGS = ["part", "chapter", "section", "subsection", "subsubsection"]
_NOTES = ["footnote", "caption"]
# Macros and environments by the arguments that hold no prose: `*` a star, `[` optional, `{` required.
_MACROS = {
    "*[{": "label ref eqref pageref autoref cref Cref input include includegraphics vspace hspace color"
    " textcolor bibliography bibliographystyle addbibresource usepackage documentclass index todo"
    " pagestyle thispagestyle citestyle setcitestyle cline cmidrule lstinputlisting ensuremath cite",
    "{{": "setlength setcounter addtocounter multicolumn multirow resizebox",
    "*{[[{": "newcommand renewcommand providecommand",
    "[": "item printbibliography",
}
_ENVIRONMENTS = {"[{": "tabular longtable minipage subfigure multicols", "[{{": "tabularx wrapfigure"}
_NOT_PROSE = re.compile(r"(equation|align(at)?|gather|multline|eqnarray|(display)?math|thebibliography)\*?")
_NOT_PARAGRAPHS = re.compile(r"itemize|enumerate|description|figure|tab|longtable")

# Inside these, % and $ and braces mean nothing, so they must go before the parser meets them.
_LITERAL = re.compile(
    rf"""(?P<cite>{CITE.pattern})
    | \\begin\{{(?P<name>[vV]erbatim\*?|lstlisting|minted|comment|tikzpicture)\}}
      .*?(?:\\end\{{(?P=name)\}}|\Z)
    | \\iffalse\b.*?(?:\\fi\b|\\else\b|\Z)
    | \\(?:verb\*?|lstinline)(?P<mark>[^\w\s{{\[])[^\n]*?(?:(?P=mark)|(?=\n)|\Z)
    | \\(?:url|href|lstinline)\{{[^{{}}]*+\}}
    | %[^\n]*+(?:\n[ \t]*+(?![\n]))?
    | (?P<escape>\\[\\%])""",
    re.VERBOSE | re.DOTALL,
)
_PLAIN_RUN = re.compile(r"\w[^\\{}\[\]$%\n]*+")

_CONTEXT = LatexContextDb()
_CONTEXT.add_context_category(
    "prose",
    macros=[MacroSpec(name, shape) for shape, names in _MACROS.items() for name in names.split()]
    + [MacroSpec(name, "*[{") for name in _HEADINGS + _NOTES]
    + [MacroSpec("\\", "*[")],
    environments=[
        EnvironmentSpec(name, shape) for shape, names in _ENVIRONMENTS.items() for name in names.split()
    ],
)
_CONTEXT.set_unknown_environment_spec(EnvironmentSpec("", "["))


class _Walker(nodes.LatexWalker):  # type: ignore[misc]
    def get_token(self, pos: int, *args: Any, **kwargs: Any) -> Any:
        """Takes plain text a line at a time. One character at a time, a book takes many seconds."""
        if run := _PLAIN_RUN.match(self.s, pos):
            return nodes.LatexToken("char", run[0], pos, len(run[0]), pre_space="")
        return super().get_token(pos, *args, **kwargs)


def parse(source: str) -> Manuscript:
    def simplified(match: re.Match[str]) -> str:
        return f"\\cite{{{','.join(cite_keys(match[0]))}}}" if match["cite"] else match["escape"] or ""

    body = _LITERAL.sub(simplified, source).split("\\begin{document}")[-1].split("\\end{document}")[0]
    manuscript = Manuscript()
    tree, _, _ = _Walker(body, latex_context=_CONTEXT, tolerant_parsing=True).get_latex_nodes()
    _Reader(manuscript, in_paragraphs=True).read(tree)
    return manuscript


class _Reader:
    """Adds one stretch of text to the manuscript: the body, a heading, a list or a note."""

    def __init__(self, manuscript: Manuscript, in_paragraphs: bool = False, level: int | None = None) -> None:
        self.manuscript = manuscript
        self.in_paragraphs = in_paragraphs
        self.level = level
        self.pieces: list[str] = []

    def read(self, tree: list[Any]) -> None:
        self._walk(tree)
        self._flush()

    def _flush(self) -> None:
        for text in re.split(r"\n[ \t]*+\n", "".join(self.pieces)):
            self.manuscript.blocks.append(Block(text, self.in_paragraphs, self.level))
        self.pieces = []

    def _walk(self, tree: list[Any]) -> None:
        for node in tree:
            if isinstance(node, nodes.LatexCharsNode):
                self.pieces.append(node.chars.replace("~", " ").replace("&", " "))
            elif isinstance(node, nodes.LatexGroupNode):
                self._walk(node.nodelist)
            elif isinstance(node, nodes.LatexMacroNode):
                self._macro(node)
            elif isinstance(node, nodes.LatexEnvironmentNode) and not _NOT_PROSE.fullmatch(
                node.environmentname
            ):
                self._flush()
                in_paragraphs = self.in_paragraphs and not _NOT_PARAGRAPHS.match(node.environmentname)
                _Reader(self.manuscript, in_paragraphs).read(node.nodelist)

    def _macro(self, node: Any) -> None:
        name = node.macroname
        last = node.nodeargd.argnlist[-1:] if node.nodeargd else []
        if name == "cite":
            self.manuscript.cited += cite_keys(node.latex_verbatim())
        elif name in _HEADINGS:
            self._flush()
            _Reader(self.manuscript, level=_HEADINGS.index(name)).read(last)
        elif name in _NOTES:
            _Reader(self.manuscript).read(last)
        elif name in ("par", "item"):
            self._flush()
        elif name in ("TeX", "LaTeX"):
            self.pieces.append(name + node.macro_post_space)
        elif name in ("\\", ",", ";") or name.isspace():
            self.pieces.append(" ")
        elif len(name) > 2:  # Shorter names are accents and letters, which stay inside their word.
            self.pieces.append(node.macro_post_space)
