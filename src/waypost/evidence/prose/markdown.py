"""Reads Markdown, with Pandoc's citations, footnotes and maths."""

import re
from itertools import pairwise

from markdown_it import MarkdownIt
from markdown_it.token import Token
from mdit_py_plugins.dollarmath import dollarmath_plugin
from mdit_py_plugins.footnote import footnote_plugin

from waypost.evidence.prose.manuscript import CITE, Block, Manuscript, cite_keys

_PARSER = (
    MarkdownIt("commonmark")
    .enable(["table", "strikethrough"])
    .disable("text_join")  # Keeps an escaped \@ apart from the text around it.
    .use(footnote_plugin)
    .use(dollarmath_plugin, allow_space=False, allow_digits=False, double_inline=True)
)
_FRONTMATTER = re.compile(
    r"\A\s*+(---|\+\+\+)[ \t]*+\n(?!\n).*?^(?:\1|\.\.\.)[ \t]*+$", re.DOTALL | re.MULTILINE
)
_HTML = re.compile(r"<!--.*?(?:-->|\Z)|<(script|style|pre|code)\b.*?(?:</\1>|\Z)|<[^<>]*+>|&\w++;", re.DOTALL)
_ATTRIBUTES = re.compile(r"\{[#.][^{}]*+\}|^:::.*|^\[[xX]\] ", re.MULTILINE)
_BRACKETS = re.compile(r"\[[^\[\]]*+\]")
_KEY = re.compile(r"(?<![\w/])@(?:\{([^{}\s]++)\}|(\w++(?>(?:[:.#$%&+?~/-]\w++)*)))")
_CROSS_REFERENCE = re.compile(r"(fig|tbl|sec|eq|lst)[:-]", re.IGNORECASE)
_INERT_AT = "＠"


def parse(source: str) -> Manuscript:
    manuscript = Manuscript()
    in_note = False
    for opener, token in pairwise([Token("start", "", 0), *_PARSER.parse(_FRONTMATTER.sub("", source))]):
        in_note |= token.type == "footnote_block_open"  # The parser gathers all notes at the end.
        if token.type == "html_block":
            manuscript.blocks.append(Block(_take_citations(_HTML.sub(" ", token.content), manuscript)))
        elif token.type == "inline":
            text = _take_citations(_ATTRIBUTES.sub("", _text(token, manuscript)), manuscript)
            is_paragraph = opener.type == "paragraph_open" and not opener.hidden and not in_note
            level = int(opener.tag[1:]) if opener.type == "heading_open" else None
            manuscript.blocks.append(Block(text, is_paragraph, level))
    return manuscript


def _text(inline: Token, manuscript: Manuscript) -> str:
    pieces = []
    in_link = False
    for child in inline.children or []:
        if child.type in ("link_open", "link_close"):
            in_link = child.type == "link_open"
        elif child.type == "text" and not in_link:
            pieces.append(child.content)
        elif child.type in ("text", "text_special"):
            pieces.append(child.content.replace("@", _INERT_AT))
        elif child.type == "image":
            _take_citations(child.content, manuscript)
        elif child.type.endswith("break") or child.content.startswith("<br"):
            pieces.append("\n")
    return "".join(pieces)


def _take_citations(text: str, manuscript: Manuscript) -> str:
    """Records the citations in the text, and returns it without them."""

    def command(match: re.Match[str]) -> str:
        manuscript.cited += cite_keys(match[0])
        return ""

    def brackets(match: re.Match[str]) -> str:
        manuscript.cited += _keys(match[0])
        return "" if _KEY.search(match[0]) else match[0]

    text = _BRACKETS.sub(brackets, CITE.sub(command, text))
    manuscript.mentioned += _keys(text)
    return text


def _keys(text: str) -> list[str]:
    keys = (braced or bare for braced, bare in _KEY.findall(text))
    return [key for key in keys if not _CROSS_REFERENCE.match(key)]
