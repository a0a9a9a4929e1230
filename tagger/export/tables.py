"""Annotations as flat rows, for spreadsheets, pandas and R."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any, NamedTuple

from tagger.model import Annotation, Item

_ITEM_COLUMNS = ("path", "record", "kind")
_LABEL_COLUMNS = ("vocabulary", "label", "rank", "score", "parents", "manual", "evidence")


class Table(NamedTuple):
    columns: tuple[str, ...]
    rows: Iterator[dict[str, Any]]


def long_table(annotations: Iterable[Annotation], *, with_text: bool = False) -> Table:
    """A row for each label."""
    rows = (
        _about(item, with_text)
        | {
            "vocabulary": label.vocabulary,
            "label": label.label,
            "rank": label.rank,
            "score": label.score,
            "parents": " > ".join(label.parents),
            "manual": int(label.manual),
            "evidence": "; ".join(dict.fromkeys(evidence.term for evidence in label.evidence)),
        }
        for item, labels, _ in annotations
        for label in labels
    )
    return Table(_ITEM_COLUMNS + _LABEL_COLUMNS + ("text",) * with_text, rows)


def wide_table(
    annotations: Iterable[Annotation], emotions: Mapping[str, Sequence[str]], *, with_text: bool = False
) -> Table:
    """A row for each item, with a column of scores for each label in `emotions` (by vocabulary)."""
    names = _emotion_columns(emotions)

    def row(annotation: Annotation) -> dict[str, Any]:
        scores = dict.fromkeys(names.values(), 0.0)
        tags = []
        for label in annotation.labels:
            if column := names.get((label.vocabulary, label.label)):
                scores[column] = max(scores[column], label.score)
            else:
                tags.append(label.label)
        return _about(annotation.item, with_text) | scores | {"tags": "; ".join(dict.fromkeys(tags))}

    return Table((*_ITEM_COLUMNS, *names.values(), "tags") + ("text",) * with_text, map(row, annotations))


def _about(item: Item, with_text: bool) -> dict[str, Any]:
    about = {"path": item.path, "record": item.record, "kind": item.kind}
    return about | {"text": item.text} if with_text else about


def _emotion_columns(emotions: Mapping[str, Sequence[str]]) -> dict[tuple[str, str], str]:
    """The labels' own names, unless any two columns would then share one."""
    pairs = [(vocabulary, label) for vocabulary, labels in emotions.items() for label in labels]
    uses = Counter([*_ITEM_COLUMNS, "tags", "text", *(label for _, label in pairs)])
    clash = max(uses.values()) > 1
    return {(vocabulary, label): f"{vocabulary}:{label}" if clash else label for vocabulary, label in pairs}
