"""The documents behind the bundled tables: public corpora, and the model-written files in written/."""

import json
import lzma
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from recipe.held_out import HeldOut
from tagger.languages import DEFAULT
from tagger.model import Document

WRITTEN = Path(__file__).parent / "written"
EMOTIONS = ("anger", "disgust", "fear", "joy", "sadness", "surprise")
_PLACEHOLDER = re.compile(r"\[(?:NAME|RELIGION|title not known)\]|person ?[xyz]s?\b|_+", re.IGNORECASE)


class Corpora:
    """A folder of public corpora, less every text that is held out for evaluation."""

    def __init__(self, folder: Path, held_out: HeldOut) -> None:
        self._folder, self._held_out = folder, held_out

    def records(self, name: str) -> Iterator[dict[str, Any]]:
        for path in sorted(self._folder.glob(f"{name}*.jsonl.xz")):
            with lzma.open(path, "rt", encoding="utf-8") as lines:
                for record in map(json.loads, lines):
                    if record["text"] not in self._held_out:
                        tags = [_PLACEHOLDER.sub(" ", tag) for tag in record.get("tags", ())]
                        yield record | {"text": _PLACEHOLDER.sub(" ", record["text"]), "tags": tags}

    def documents(self, name: str) -> Iterator[Document]:
        return (Document(record["text"], tuple(record["tags"])) for record in self.records(name))


def written_overlap(held_out: HeldOut) -> list[str]:
    """The model-written texts that are, or hold, a text of an evaluation set."""
    texts = [*(text for text, _ in situations()), *(text for _, text in profiled("headlines.txt"))]
    return [text for text in texts if text in held_out]


def list_lines(path: Path) -> list[str]:
    lines = map(str.strip, path.read_text(encoding="utf-8").splitlines())
    return [line for line in lines if line and not line.startswith("# ")]


def profiled(name: str) -> Iterator[tuple[dict[str, int], str]]:
    """Lines such as `sadness 3 fear 1: text`, as strengths and text."""
    for line in list_lines(WRITTEN / name):
        profile, _, text = line.partition(":")
        yield {emotion: int(n) for emotion, n in re.findall(r"([a-z]+) (\d)", profile)}, text.strip()


def associations() -> Iterator[tuple[dict[str, int], str]]:
    for strengths, entries in profiled("associations.txt"):
        yield from ((strengths, entry.strip()) for entry in entries.split(",") if entry.strip())
    yield from (({"sadness": 3}, loss) for loss in DEFAULT.words("losses"))


def topics(name: str) -> Iterator[Document]:
    for line in list_lines(WRITTEN / name):
        yield Document("", tuple(line.replace(":", ",").split(",")))


def situations(kind: str = "*") -> Iterator[Document]:
    """Texts filed by emotion, one a line; ` | fear` adds a second emotion."""
    for path in sorted(WRITTEN.glob(f"{kind}/*.txt")):
        for line in list_lines(path):
            text, *more = map(str.strip, line.split(" | "))
            yield Document(text, tuple(tag for tag in (path.stem, *more) if tag in EMOTIONS))
