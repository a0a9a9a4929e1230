"""The words of a Markdown document that its reader sees, without markup, code or link targets."""

import html
import re
from collections.abc import Iterator, Sequence

from markdown_it import MarkdownIt
from markdown_it.token import Token

from tagger.errors import InputError

_DEPTH = 100
# Inline markup is parsed block by block, so that the tokens of a long file are never all in memory.
_BLOCKS = MarkdownIt("js-default", {"html": True, "maxNesting": _DEPTH}).disable("inline")
# Past this depth brackets are plain text. Each level adds to the cost of a long run of them.
_INLINE = MarkdownIt("js-default", {"html": True, "maxNesting": 6})
_FRONT_MATTER = re.compile(r"(---|\+\+\+) *\n(?=[\w-]+ *[:=])(.*?)\n\1 *(?:\n|\Z)", re.DOTALL)
_FRONT_WORDS = re.compile(r"^(?:title|subtitle|description|summary) *[:=](.*)", re.MULTILINE | re.IGNORECASE)
_HTML_MARKUP = re.compile(
    r"<!--.*?(?:-->|\Z)|<(script|style|pre|code)\b.*?(?:</\1>|\Z)|<[^<>]*>", re.DOTALL | re.IGNORECASE
)
_CHECKBOX = re.compile(r"\A\[[ xX]\] ")


def prose(source: str, where: object) -> str:
    """One paragraph for each block of text."""
    return "\n\n".join(filter(None, map(str.strip, _blocks(source, where))))


def _blocks(source: str, where: object) -> Iterator[str]:
    if front := _FRONT_MATTER.match(source):
        yield from (value.strip(" \"'|>") for value in _FRONT_WORDS.findall(front[2]))
        source = source[front.end() :]
    references: dict[str, object] = {}
    for block in _BLOCKS.parse(source, references):
        # The parser would drop the deeper text without a word.
        if block.level >= _DEPTH - 1:
            raise InputError(where, f"is nested past the limit of {_DEPTH} levels")
        if block.type == "html_block":
            yield html.unescape(_HTML_MARKUP.sub(" ", block.content))
        elif block.type == "inline":
            content = _CHECKBOX.sub("", block.content)
            yield "".join(_words(_INLINE.inline.parse(content, _INLINE, references, [])))


def _words(tokens: Sequence[Token]) -> Iterator[str]:
    in_autolink = False
    for token in tokens:
        if token.markup == "autolink":
            in_autolink = token.nesting > 0
        elif token.type in ("text", "text_special") and not in_autolink:
            yield token.content
        elif token.type == "image":
            yield from (" ", *_words(token.children or ()), " ")
        elif token.type in ("softbreak", "hardbreak", "html_inline", "code_inline"):
            yield " "
