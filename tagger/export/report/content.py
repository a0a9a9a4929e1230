"""Annotations as the plain data that the page's script draws.

Text is cut into runs here, since evidence offsets count characters as Python does and JavaScript does not.
"""

import os
from collections.abc import Mapping, Sequence
from itertools import pairwise
from pathlib import PurePath
from typing import Any, NamedTuple

from tagger.export.report.arcs import Arc
from tagger.model import Annotation, Item

#: Characters of text in one page. Past it, the longest texts are cut to excerpts.
TEXT_BUDGET = 12_000_000
LONGEST_TEXT = 200_000
_SHORTEST_CUT = 1_000
_GAP = "\n\n[…]\n\n"

#: Plain text, or text with the ids of the labels that it is evidence for.
Run = str | tuple[str, list[int]]


class Mark(NamedTuple):
    start: int
    end: int
    label: int


def page_data(
    annotations: Sequence[Annotation],
    emotions: Mapping[str, Sequence[str]],
    arcs: Mapping[int, Arc],
    thumbnails: Mapping[str, str],
) -> dict[str, Any]:
    ids: dict[tuple[str, str, tuple[str, ...]], int] = {}

    def label_id(vocabulary: str, name: str, parents: tuple[str, ...] = ()) -> int:
        # Profiles and arcs know an emotion by its name alone.
        return ids.setdefault((vocabulary, name, () if vocabulary in emotions else parents), len(ids))

    profiles = [
        {"name": vocabulary, "labels": [label_id(vocabulary, name) for name in names]}
        for vocabulary, names in emotions.items()
    ]
    root = _common_folder(annotations)
    room = _room_for_each([len(item.text) for item, _, _ in annotations])
    items = []
    for position, (item, labels, note) in enumerate(annotations):
        given = {label_id(label.vocabulary, label.label, label.parents): label for label in labels}
        marks = [
            Mark(found.start, found.end, key) for key, label in given.items() for found in label.evidence
        ]
        arc = arcs.get(position)
        entry = {
            "name": _name(item, root),
            "kind": item.kind,
            "parts": _parts(item, marks, room),
            "labels": [
                {
                    "id": key,
                    "score": label.score,
                    "terms": list(dict.fromkeys(found.term for found in label.evidence)),
                    "manual": label.manual,
                }
                for key, label in given.items()
            ],
        }
        optional = {
            "note": note,
            "abridged": len(item.text) > room,
            "thumbnail": thumbnails.get(item.path or ""),
            "arc": arc
            and {
                "series": [(label_id(arc.vocabulary, name), scores) for name, scores in arc.series.items()],
                "quotes": arc.quotes,
            },
        }
        items.append(entry | {key: value for key, value in optional.items() if value})
    described = [
        {"vocabulary": vocabulary, "name": name, "parents": parents, "emotion": vocabulary in emotions}
        for vocabulary, name, parents in ids
    ]
    return {"labels": described, "emotions": profiles, "items": items}


def collection_name(annotations: Sequence[Annotation]) -> str:
    """The one file's name, else that of the folder which holds everything."""
    paths = {item.path for item, _, _ in annotations if item.path}
    return PurePath(paths.pop() if len(paths) == 1 else _common_folder(annotations)).name or "Collection"


def _common_folder(annotations: Sequence[Annotation]) -> str:
    paths = list({item.path for item, _, _ in annotations if item.path})
    return os.path.commonprefix(paths).rpartition(os.sep)[0]  # noqa: RUF071 (commonpath refuses two drives)


def _name(item: Item, root: str) -> str:
    """Without the folders that all items share, which are nobody's business when the page is passed on."""
    path = item.path and item.path.removeprefix(root + os.sep)
    return " · ".join(filter(None, [path, item.record]))


def _room_for_each(lengths: Sequence[int]) -> int:
    room = LONGEST_TEXT
    while room > _SHORTEST_CUT and sum(min(length, room) for length in lengths) > TEXT_BUDGET:
        room = max(room // 2, _SHORTEST_CUT)
    return room


def _parts(item: Item, marks: Sequence[Mark], room: int) -> list[tuple[str, list[Run]]]:
    if item.fields is None:
        return [("text", _excerpts(item.text, marks, room))]
    parts, start = [], 0
    for field, text in item.fields.parts():
        parts.append((field, _runs(item.text, marks, start, start + min(len(text), room))))
        start += len(text) + 1
    return parts


def _excerpts(text: str, marks: Sequence[Mark], room: int) -> list[Run]:
    """The whole text if there is room, else its opening and the surroundings of its evidence."""
    if len(text) <= room:
        return _runs(text, marks, 0, len(text))
    reach = min(room // (2 * len(marks) + 2), 400)
    wanted = sorted(_around(text, start, end, reach) for start, end, _ in [(0, reach, None), *marks])
    runs: list[Run] = []
    shown = 0
    for start, end in wanted:
        if end > shown:
            runs += [_GAP] * (start > shown) + _runs(text, marks, max(start, shown), end)
            shown = end
    return runs + [_GAP] * (shown < len(text))


def _around(text: str, start: int, end: int, reach: int) -> tuple[int, int]:
    """The span widened by up to `reach` each way, in whole words where there are spaces."""
    left, right = start - reach, end + reach
    return (
        0 if left <= 0 else max(left, text.find(" ", left, start) + 1),
        len(text) if right >= len(text) else text.rfind(" ", end, right) + 1 or right,
    )


def _runs(text: str, marks: Sequence[Mark], start: int, end: int) -> list[Run]:
    cuts = sorted({start, end, *(edge for mark in marks for edge in mark[:2] if start < edge < end)})
    runs: list[Run] = []
    for left, right in pairwise(cuts):
        labels = list(dict.fromkeys(mark.label for mark in marks if mark.start <= left < mark.end))
        runs.append((text[left:right], labels) if labels else text[left:right])
    return runs
