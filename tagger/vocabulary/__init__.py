"""Files to labels. docs/vocabularies.md describes the formats."""

import os
from pathlib import Path

from tagger import limits
from tagger.errors import UsageError
from tagger.locations import LEXICONS
from tagger.model import Vocabulary, digest
from tagger.textfiles import decode, read_bytes
from tagger.vocabulary.outline import Outline, parse_outline


def bundled_names() -> list[str]:
    return sorted(path.stem for path in LEXICONS.glob("*.txt"))


def load_vocabulary(spec: str, language: str = "en") -> Vocabulary:
    """Load a bundled name, a file, or NAME=FILE. `language` chooses among a SKOS file's labels."""
    name, target = _split(spec)
    bundled = target in bundled_names()
    path = LEXICONS / f"{target}.txt" if bundled else Path(target).expanduser()
    if not path.suffix and path.name == target and not os.path.lexists(path):
        names = ", ".join(bundled_names())
        raise UsageError(f"{target}: neither a file nor a bundled vocabulary ({names})")
    concepts, declared, kind = _parse(path, language)
    content = [(c.name, c.parents, c.seeds, c.exclusions, c.assignable, c.uri) for c in concepts]
    return Vocabulary(
        name=name or declared or path.stem,
        concepts=concepts,
        kind=kind,
        path=None if bundled else str(path.resolve()),
        digest=digest(kind, content),
        renamed=bool(name),
    )


def _split(spec: str) -> tuple[str, str]:
    name, equals, target = spec.partition("=")
    return (name.strip(), target) if equals and not os.path.lexists(spec) else ("", spec)


def _parse(path: Path, language: str) -> Outline:
    return parse_outline(decode(read_bytes(path, limits.VOCABULARY_BYTES), path), path)
