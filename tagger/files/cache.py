"""Results kept in the user's cache folder. A cache that is damaged or unwritable only costs time."""

import json
import sqlite3
import zlib
from collections.abc import Callable
from contextlib import suppress
from typing import Any

from diskcache import Cache, JSONDisk, Timeout

from tagger.files.locations import cache_folder
from tagger.model import digest
from tagger.version import __version__

_UNUSABLE = (OSError, sqlite3.Error, zlib.error, Timeout)
_MOST_BYTES = 500_000_000


def cached_json(folder: str, key: object, make: Callable[[], object]) -> Any:
    """What `make` gives, as JSON's types, made only once for each key and release."""
    place, name = cache_folder() / folder, digest(__version__, key)
    with suppress(KeyError, *_UNUSABLE), Cache(place, disk=JSONDisk) as cache:
        return cache[name]
    value = json.loads(json.dumps(make()))
    with suppress(*_UNUSABLE), Cache(place, disk=JSONDisk) as cache:
        cache.set(name, value)
    return value


def load_bytes(folder: str, key: str) -> bytes | None:
    with suppress(*_UNUSABLE), Cache(cache_folder() / folder, size_limit=_MOST_BYTES) as cache:
        data, checksum = cache.get(digest(__version__, key), tag=True)
        return bytes(data) if isinstance(data, bytes) and checksum == zlib.crc32(data) else None
    return None


def save_bytes(folder: str, key: str, data: bytes) -> None:
    with suppress(*_UNUSABLE), Cache(cache_folder() / folder, size_limit=_MOST_BYTES) as cache:
        cache.set(digest(__version__, key), data, tag=zlib.crc32(data))
