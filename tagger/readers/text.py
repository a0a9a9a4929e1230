"""A text file as one item. Its content, not its suffix, tells whether it is HTML or RTF."""

import re
from collections.abc import Callable, Iterator
from pathlib import Path

from tagger import limits
from tagger.errors import InputError
from tagger.files.repair import repair
from tagger.files.text import Decoded, decode_prose, guess_remark, read_bytes
from tagger.model import Item, Reading, Skipped
from tagger.readers.documents.outline import document
from tagger.readers.walk import Found
from tagger.settings import ReadOptions

_Results = Iterator[Reading | Item | Skipped]
_Parse = Callable[[str, str], Item]

_START = 100_000
_RTF = re.compile(r"\s*\{\\rtf")
_PROLOGUE = r"(?:\s|<\?xml[^>]*>|<!--.*?-->)*+"
_PAGE = re.compile(rf"{_PROLOGUE}<(?:!doctype\s+html|html|head|body|meta)[\s>]", re.IGNORECASE | re.DOTALL)
_FRAGMENT = re.compile(
    rf"{_PROLOGUE}<(?:p|div|h[1-6]|table|ul|ol|span|article|section|title|style|font|center)[\s>]",
    re.IGNORECASE | re.DOTALL,
)
#: A report quotes the very items that lie beside it.
_OWN_REPORT = re.compile(r'<meta name="generator" content="pming-tagger ')


def read_plain(found: Found, options: ReadOptions) -> _Results:
    return read_text_file(found, options, Item)


def read_html(found: Found, options: ReadOptions) -> _Results:
    return read_text_file(found, options, _page)


def read_text_file(found: Found, options: ReadOptions, parse: _Parse) -> _Results:
    """`parse` makes the item from the source and the path, unless the file is a web page or RTF."""
    data = read_bytes(Path(found.path), limits.TEXT_BYTES)
    if data.startswith(b"{\\rtf"):
        # Its pictures may be binary, and other bytes mean what its code page says.
        source = Decoded(re.sub(rb"[\x80-\xff]", lambda byte: b"\\'%x" % byte[0][0], data).decode())
        parse = _rtf
    elif not options.encoding and (parse is _page or _PAGE.match(data[:4096].decode("latin-1"))):
        from tagger.readers.documents.markup import decode_html

        source = decode_html(data, found.path)
        parse = _parser(source.text, _page)
    else:
        source, parse = decode_source(data, found.path, options.encoding, parse)
    del data
    if not source.text or source.text.isspace():
        raise InputError(found.path, "is empty")
    if parse is not Item and _OWN_REPORT.search(source.text, 0, 2000):
        yield Skipped("tagger report")
        return
    yield from noting_guess(source, options)
    yield parse(source.text, found.path)


def decode_source(
    data: bytes, where: str, encoding: str | None, parse: _Parse = Item
) -> tuple[Decoded, _Parse]:
    """The source, and what makes its item. Plain text is the item's text, with no further copy."""

    def is_plain(start: str) -> bool:
        nonlocal parse
        parse = _parser(repair(start[:_START], entities=False), parse)
        return parse is Item

    return decode_prose(data, where, encoding, is_plain), parse


def noting_guess(source: Decoded, options: ReadOptions) -> Iterator[Reading]:
    if source.guessed:
        yield Reading(options, guess_remark(source.guessed))


def _parser(source: str, usual: _Parse) -> _Parse:
    if _RTF.match(source):
        return _rtf
    return _page if _PAGE.match(source) or (usual is Item and _FRAGMENT.match(source)) else usual


def _page(source: str, path: str) -> Item:
    from tagger.readers.documents.pages import main_text

    return document(path, main_text(source, path))


def _rtf(source: str, path: str) -> Item:
    from tagger.readers.documents.rtf import rtf_paragraphs

    return document(path, rtf_paragraphs(source, path))
