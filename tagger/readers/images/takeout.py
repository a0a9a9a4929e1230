"""The JSON file that Google Takeout writes beside a photo."""

import json
import re

from tagger.readers.formats import stem_of
from tagger.readers.images.captions import Captions, MetadataError, tidy
from tagger.readers.sidecars import fold, takeout_original


def read_takeout(data: bytes, json_name: str, image_name: str) -> Captions | None:
    """None if the file is about something else: an album, or a photo whose name starts alike."""
    try:
        record = json.loads(data)
    except (ValueError, RecursionError) as error:
        raise MetadataError("not valid JSON") from error
    if not isinstance(record, dict) or not _describes(record, json_name, image_name):
        return None
    people = record.get("people")
    faces = [face for face in people if isinstance(face, dict)] if isinstance(people, list) else []
    return Captions(
        description=[_text(record.get("description"))], people=[_text(face.get("name")) for face in faces]
    )


def _text(value: object) -> str:
    return tidy(value) if isinstance(value, str) else ""


def _letters(name: str) -> str:
    """Takeout replaces some punctuation in file names."""
    return re.sub(r"[\W_]", "", fold(name))


def _describes(record: dict[str, object], json_name: str, image_name: str) -> bool:
    stem, _ = takeout_original(stem_of(image_name))
    # The "title" is the photo's name as it was uploaded, before any cut.
    titled = _letters(_text(record.get("title"))).startswith(_letters(stem))
    if not fold(json_name).startswith(stem):
        return titled or "title" not in record
    return titled or "photoTakenTime" in record or fold(stem_of(json_name)) != stem
