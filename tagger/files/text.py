"""Bytes to text, for every file that people type or export. Line ends become "\\n".

chardet alone garbles damaged UTF-8 and short Windows-1252 or UTF-16: see tests/test_library_shortfalls.py.
"""

import codecs
import io
import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import IO, NamedTuple

from tagger import limits
from tagger.errors import InputError, UsageError
from tagger.files.repair import repair, tidy

_WIDE_MARKS = (codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE, codecs.BOM_UTF32_BE)
_ENCODINGS = (
    *("utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "mac-roman", "koi8-r", "cp874", "cp932"),
    *("euc-jp", "gb18030", "big5", "cp949", *(f"cp{page}" for page in range(1250, 1258))),
)
#: The confidence by which another code page must beat the commonest, Windows-1252.
_WESTERN_LEAD = 0.04
_MIXED = "utf-8 and cp1252"
_SAMPLE_BYTES = 1 << 18
_BLOCK, _PROSE_BLOCK = 1 << 15, 1 << 20
_CONTROL = re.compile("[\x00-\x08\x0e-\x1a]")
#: Stands for a byte that the encoding lacks, and for half a pair in JSON.
SURROGATE = re.compile("[\ud800-\udfff]")
UNDECODABLE = "has bytes that do not fit the file's encoding; save it as UTF-8"
_FENCE = re.compile(r"\s*(`{3,}|~{3,})[ \w+-]*\s*")


class Decoded(NamedTuple):
    text: str
    #: The encoding, if it had to be guessed.
    guessed: str | None = None


def guess_remark(guessed: str | None) -> str:
    """For a run's summary."""
    return f"encoding {guessed} (guessed; --encoding sets it)" if guessed else ""


def past_limit(what: str, limit: int) -> str:
    return f"{what} is larger than the limit of {limit / limits.MEGABYTE:g} MB"


@contextmanager
def reading(where: object) -> Iterator[None]:
    """Turn the errors of reading and decoding into `InputError`."""
    try:
        yield
    except OSError as error:
        raise InputError(where, (error.strerror or str(error)).lower()) from error
    except UnicodeError as error:
        raise InputError(where, UNDECODABLE) from error


def _is_binary(text: str) -> bool:
    """A stray NUL, as database exports leave, does not make a file binary."""
    return "\0" in text and len(_CONTROL.findall(text)) > len(text) / 50


def _is_utf8(sample: bytes) -> bool:
    """True also with a few damaged bytes, which must not turn the whole file into another encoding."""
    text = codecs.utf_8_decode(sample, "surrogateescape", len(sample) < 2 * _SAMPLE_BYTES)[0]
    damaged = len(SURROGATE.findall(text))
    sound = len(text) - len(text.encode("ascii", "ignore")) - damaged
    return not _is_binary(text) and (not damaged or damaged < sound)


def _encoding(stream: IO[bytes], where: object) -> str:
    """Judged from the first stretch that is not plain ASCII, however late that comes."""
    samples = iter(partial(stream.read, _SAMPLE_BYTES), b"")
    sample = next((sample for sample in samples if not sample.isascii() or b"\0" in sample), b"")
    sample += stream.read(_SAMPLE_BYTES)
    if _is_utf8(sample):
        others = _lines_that_are_not_utf8(sample)
        # A line that also has sound UTF-8, or no word, is damaged.
        is_joined = re.search(b"[a-z]{2}", others) and others.decode("utf-8", "ignore").isascii()
        return _MIXED if is_joined and _guess(others) == "cp1252" else "utf-8-sig"
    encoding = _guess(sample if b"\0" in sample else _lines_that_are_not_utf8(sample) or sample)
    if encoding is None or _is_binary(sample.decode(encoding, "replace")):
        raise InputError(where, "is binary, or not text in a known encoding")
    return encoding


def _lines_that_are_not_utf8(sample: bytes) -> bytes:
    """Files that were joined have lines of each kind, which together look like a third encoding."""
    text = codecs.utf_8_decode(sample, "surrogateescape", len(sample) < 2 * _SAMPLE_BYTES)[0]
    if not SURROGATE.search(text):
        return b""
    lines = (line.encode("utf-8", "surrogateescape") for line in text.split("\n") if SURROGATE.search(line))
    return b"\n".join(lines)


def _as_western(error: UnicodeError) -> tuple[str, int]:
    assert isinstance(error, UnicodeDecodeError)
    return error.object[error.start : error.end].decode("cp1252", "surrogateescape"), error.end


codecs.register_error(_MIXED, _as_western)


def _guess(sample: bytes) -> str | None:
    if 4 * sample.count(0) > len(sample) and not sample.startswith(_WIDE_MARKS):
        return "utf-16-be" if sample[::2].count(0) > sample[1::2].count(0) else "utf-16-le"
    from chardet import detect_all

    guesses = detect_all(
        sample, ignore_threshold=True, max_bytes=len(sample), compat_names=False, include_encodings=_ENCODINGS
    )
    best = max(guesses, key=lambda one: one["confidence"] + _WESTERN_LEAD * (one["encoding"] == "cp1252"))
    return best["encoding"]


def check_encoding(name: str) -> str:
    """The name by which Python knows a text encoding that a user asked for."""
    try:
        "".encode(name)
    except (LookupError, ValueError) as error:
        raise UsageError(f"{name!r} is no known encoding; try utf-8, cp1252, mac-roman or gbk") from error
    return codecs.lookup(name).name


def as_text(stream: IO[bytes], where: object, encoding: str | None = None) -> tuple[IO[str], str | None]:
    """The seekable stream as text, in which a byte that does not fit is a `SURROGATE`, and any guess."""
    marked = stream.read(4).startswith((codecs.BOM_UTF8, *_WIDE_MARKS))
    stream.seek(0)
    guessed = None
    if encoding and not marked:
        encoding = check_encoding(encoding)
    else:
        encoding = _encoding(stream, where)
        stream.seek(0)
        if encoding == _MIXED:
            return io.TextIOWrapper(stream, "utf-8-sig", _MIXED), _MIXED
        guessed = None if marked or encoding == "utf-8-sig" else encoding
    if encoding.startswith("cp125"):
        # Lines of UTF-8 among the others hold bytes that these lack, and are repaired later.
        import ftfy.bad_codecs  # noqa: F401

        encoding = f"sloppy-{encoding}"
    return io.TextIOWrapper(stream, encoding, "surrogateescape"), guessed


def decode_prose(
    data: bytes, where: object, encoding: str | None = None, entities: bool | Callable[[str], bool] = True
) -> Decoded:
    """The repaired text. Markup that has yet to be parsed needs `entities=False`, or a test of its start."""
    # One emoji makes a `str` four bytes a character, so the whole text becomes one only once.
    repaired, lines = bytearray(), 0
    with reading(where):
        stream, guessed = as_text(io.BytesIO(data), where, encoding)
        while block := (stream.read(_PROSE_BLOCK) + stream.readline()).replace("\0", " "):
            if not block.isascii() and (damage := SURROGATE.search(block)):
                line = lines + block.count("\n", 0, damage.start()) + 1
                raise InputError(where, f"line {line} {UNDECODABLE}")
            lines += block.count("\n")
            if callable(entities):
                entities = entities(block)
            repaired += repair(block, entities).encode(errors="surrogatepass")
    return Decoded(repaired.decode(errors="surrogatepass"), guessed)


def decode(data: bytes, where: object) -> str:
    return decode_prose(data, where, entities=False).text


def read_bytes(path: Path, limit: int) -> bytes:
    with reading(path), path.open("rb") as stream:
        # A pipe or a device has no size to ask for.
        if path.stat().st_size > limit or len(data := stream.read(limit + 1)) > limit:
            raise InputError(path, past_limit("the file", limit))
    return data


def read_text(path: Path, limit: int = limits.TEXT_BYTES) -> str:
    return decode(read_bytes(path, limit), path)


def read_prose(path: Path, encoding: str | None = None, entities: bool = True) -> Decoded:
    return decode_prose(read_bytes(path, limits.TEXT_BYTES), path, encoding, entities)


def line_blocks(stream: IO[str]) -> Iterator[list[str]]:
    """The lines, many at a time. Of one past the row limit, only enough to show that it is."""
    size = limits.ROW_BYTES + 1
    while block := stream.read(_BLOCK):
        rest = stream.readline(size)
        yield io.StringIO((block + rest).replace("\0", " ")).readlines()
        while len(rest) == size and not rest.endswith("\n"):
            rest = stream.readline(size)


def read_word_list(path: Path) -> tuple[str, ...]:
    """One word or name a line, without blank lines and comments."""
    lines = map(tidy, read_text(path, limits.VOCABULARY_BYTES).split("\n"))
    return tuple(dict.fromkeys(line for line in lines if line and not is_comment(line)))


def is_fence(line: str) -> bool:
    """The line around a block of code, which is pasted along with it."""
    return bool(_FENCE.fullmatch(line))


def is_comment(line: str) -> bool:
    """A hashtag is no comment."""
    return (line.partition(" ")[0].strip("#") == "" and line.startswith("#")) or is_fence(line)
