"""Reading a file that the walk found, whatever its kind."""

import hashlib
import os
import pkgutil
from collections.abc import Iterator
from functools import cache
from pathlib import Path

from tagger.errors import InputError
from tagger.model import Item, Problem, Reading, Skipped
from tagger.readers.walk import Found, failure
from tagger.settings import ReadOptions

Read = Item | Problem | Skipped | Reading

_SAMPLE_BYTES = 16_384
_DEFAULTS = ReadOptions()
_resolved = cache(pkgutil.resolve_name)


def read_file(found: Found, options: ReadOptions = _DEFAULTS) -> Iterator[Read]:
    """A file's items. If the file fails, the last is a Problem that is no warning, at `found.path`."""
    try:
        yield from _resolved(f"tagger.readers.{found.format.reader}")(found, options)
    except InputError as error:
        yield Problem(found.path, error.cause)
    except OSError as error:
        yield failure(found.path, error)


def fingerprint(path: str | Path) -> str:
    """A hash of a file's size, start, middle and end, which a move or a rename keeps. Raises OSError."""
    with Path(path).open("rb", buffering=0) as file:
        size = os.fstat(file.fileno()).st_size
        hashed = hashlib.blake2b(size.to_bytes(8), digest_size=16)
        if size <= 3 * _SAMPLE_BYTES:
            hashed.update(file.read())
        else:
            for start in (0, (size - _SAMPLE_BYTES) // 2, size - _SAMPLE_BYTES):
                file.seek(start)
                hashed.update(file.read(_SAMPLE_BYTES))
    return hashed.hexdigest()
