"""Bytes to text, for every file that people type or export. Line ends become "\\n"."""

import codecs
import io
import re
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import IO

from tagger import limits
from tagger.errors import InputError

# Left to choose among all code pages, charset-normalizer misreads short Windows-1252 text.
_ENCODINGS = ["utf_8", "utf_16", "utf_16_le", "utf_16_be", "utf_32", "cp1252"]
_SAMPLE_BYTES = 1 << 18
#: Stands for a byte that the encoding lacks, and for half a pair in JSON.
SURROGATE = re.compile("[\ud800-\udfff]")
UNDECODABLE = "has bytes that do not fit the file's encoding; save it as UTF-8"


def past_limit(what: str, limit: int) -> str:
    return f"{what} is larger than the limit of {limit / limits.MEGABYTE:g} MB"


@contextmanager
def reading(path: Path) -> Iterator[None]:
    """Turn the system's errors into `InputError`."""
    try:
        yield
    except OSError as error:
        raise InputError(path, (error.strerror or str(error)).lower()) from error


def _is_utf8(sample: bytes) -> bool:
    """True also with a few damaged bytes, which must not turn the whole file into another encoding."""
    text = codecs.getincrementaldecoder("utf-8")("surrogateescape").decode(sample)
    damaged = len(SURROGATE.findall(text))
    return "\0" not in text and 2 * damaged <= len(text) - len(text.encode("ascii", "ignore"))


def _encoding(stream: IO[bytes], where: object) -> str:
    """Judged from the first stretch that is not plain ASCII, however late that comes."""
    for sample in iter(partial(stream.read, _SAMPLE_BYTES), b""):
        if sample.isascii() and b"\0" not in sample:
            continue
        # The line ends show that a last, lone byte is not the start of a character that was cut off.
        if _is_utf8(sample if len(sample) == _SAMPLE_BYTES else sample + b"\n"):
            break
        from charset_normalizer import from_bytes

        match = from_bytes(sample, cp_isolation=_ENCODINGS, preemptive_behaviour=False).best()
        if match is None or "\0" in str(match):
            raise InputError(where, "is binary, or not text in UTF-8, UTF-16 or Windows-1252")
        return match.encoding
    return "utf-8-sig"


def _as_text(stream: IO[bytes], where: object) -> io.TextIOWrapper:
    encoding = _encoding(stream, where)
    stream.seek(0)
    return io.TextIOWrapper(stream, encoding, "surrogateescape")


def decode(data: bytes, where: object) -> str:
    try:
        text = _as_text(io.BytesIO(data), where).read()
    except UnicodeError:
        raise InputError(where, UNDECODABLE) from None
    if not text.isascii() and (damage := SURROGATE.search(text)):
        line = text.count("\n", 0, damage.start()) + 1
        raise InputError(where, f"line {line} {UNDECODABLE}")
    return text


def read_bytes(path: Path, limit: int) -> bytes:
    with reading(path), Path(path).open("rb") as stream:
        # A pipe or a device has no size to ask for.
        if Path(path).stat().st_size > limit or len(data := stream.read(limit + 1)) > limit:
            raise InputError(path, past_limit("the file", limit))
    return data


def read_text(path: Path, limit: int = limits.TEXT_BYTES) -> str:
    return decode(read_bytes(path, limit), path)


def read_word_list(path: Path) -> tuple[str, ...]:
    """One word or name a line, without blank lines and comments."""
    lines = (" ".join(line.split()) for line in read_text(path, limits.VOCABULARY_BYTES).split("\n"))
    return tuple(dict.fromkeys(line for line in lines if line and not is_comment(line)))


def is_comment(line: str) -> bool:
    """A hashtag is no comment."""
    return line.partition(" ")[0].strip("#") == "" and line.startswith("#")
