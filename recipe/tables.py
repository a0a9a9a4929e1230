"""What each bundled table counts."""

from collections.abc import Iterator
from pathlib import Path

from recipe import corpora
from recipe.corpora import EMOTIONS, public
from tagger.model import Document


def general(folder: Path) -> Iterator[Document]:
    for name in ("wikipedia", "wordnet", "coco-captions", "tate", "imageinwords", "cldr-emoji"):
        yield from public(folder, name)


def feelings(folder: Path) -> Iterator[Document]:
    for name in (
        "goemotions",
        "event2mind",
        "goodnewseveryone",
        "wordnet",
        "tatoeba",
        "commonvoice",
        "cldr-emoji",
    ):
        yield from public(folder, name)
    yield from list(corpora.situations()) * 3
    for strengths, entry in corpora.associations():
        for emotion, n in strengths.items():
            yield from [Document(entry, (emotion,))] * 3 * n
