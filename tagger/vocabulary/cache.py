"""Parsed vocabularies, kept as JSON. A cache that is damaged or cannot be written only costs time."""

import hashlib
import json
from collections.abc import Callable
from contextlib import suppress
from typing import Any

from tagger.locations import cache_folder
from tagger.model import Concept, digest
from tagger.version import __version__


def as_rows(concepts: tuple[Concept, ...]) -> list[Any]:
    return [(c.name, c.parents, c.seeds, c.exclusions, c.assignable, c.uri) for c in concepts]


def cached(parse: Callable[[], tuple[Concept, ...]], data: bytes, *options: str) -> tuple[Concept, ...]:
    """What `parse` gives for this content and these options."""
    key = digest(__version__, hashlib.sha256(data).hexdigest(), options)
    path = cache_folder() / "vocabularies" / f"{key}.json"
    with suppress(OSError, ValueError, TypeError):
        checksum, rows = json.loads(path.read_bytes())
        if checksum == digest(key, rows):
            return tuple(
                Concept(name, tuple(parents), tuple(seeds), tuple(exclusions), assignable, uri)
                for name, parents, seeds, exclusions, assignable, uri in rows
            )
    concepts = parse()
    rows = as_rows(concepts)
    # The checksum also exposes a file that another process has only half written.
    with suppress(OSError):
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(json.dumps([digest(key, rows), rows]), encoding="ascii")
    return concepts
