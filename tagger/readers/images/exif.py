"""EXIF, which is a TIFF directory whether it sits in a JPEG or is the file itself.

Pillow loads the value of every tag, a TIFF's layers and a maker's notes included, and gives up at the
first broken one. This reads the dozen tags that hold text.
"""

import struct
from enum import IntEnum
from typing import NamedTuple

from tagger.readers.formats import container_of
from tagger.readers.images.captions import Captions, decode, decode_utf16, split
from tagger.readers.images.metered import MeteredFile


class Tag(IntEnum):
    DESCRIPTION = 0x010E
    MAKE = 0x010F
    MODEL = 0x0110
    SOFTWARE = 0x0131
    XMP = 0x02BC
    IPTC = 0x83BB
    PHOTOSHOP = 0x8649
    EXIF_DIRECTORY = 0x8769
    USER_COMMENT = 0x9286
    XP_TITLE = 0x9C9B
    XP_COMMENT = 0x9C9C
    XP_KEYWORDS = 0x9C9E
    XP_SUBJECT = 0x9C9F
    IMAGE_TITLE = 0xA436


_WANTED = frozenset(map(int, Tag))
_PLAIN = (Tag.DESCRIPTION, Tag.IMAGE_TITLE, Tag.MAKE, Tag.MODEL, Tag.SOFTWARE)
_WINDOWS = (Tag.XP_TITLE, Tag.XP_COMMENT, Tag.XP_KEYWORDS, Tag.XP_SUBJECT)
# Bytes per value, by type. 129 is EXIF 3's UTF-8.
_WIDTHS = {1: 1, 2: 1, 3: 2, 4: 4, 6: 1, 7: 1, 13: 4, 16: 8, 18: 8, 129: 1}


class Tags(NamedTuple):
    values: dict[int, bytes]
    big_endian: bool
    #: False when a directory or a wanted value lies outside the data.
    whole: bool


def read_tags(file: MeteredFile) -> Tags:
    """The wanted tags of the first directory and of its EXIF directory."""
    file.seek(0)
    header = file.read(16)
    big_endian = header.startswith(b"MM")
    big_tiff = b"+" in header[2:4]
    values: dict[int, bytes] = {}
    whole = container_of(header) == "TIFF"
    if whole:
        whole = _read_directory(file, header[8:16] if big_tiff else header[4:8], values, big_endian, big_tiff)
        if pointer := values.get(Tag.EXIF_DIRECTORY):
            whole &= _read_directory(file, pointer, values, big_endian, big_tiff)
    return Tags(values, big_endian, whole)


def _read_directory(
    file: MeteredFile, pointer: bytes, values: dict[int, bytes], big_endian: bool, big_tiff: bool
) -> bool:
    def number(data: bytes) -> int:
        return int.from_bytes(data, "big" if big_endian else "little")

    entry = struct.Struct((">" if big_endian else "<") + ("HHQ8s" if big_tiff else "HHL4s"))
    try:
        file.seek(number(pointer))
        entries = file.exactly(number(file.exactly(8 if big_tiff else 2)) * entry.size)
    except EOFError:
        return False
    whole = True
    for tag, kind, count, inline in entry.iter_unpack(entries):
        if tag not in _WANTED or tag in values:
            continue
        size = count * _WIDTHS.get(kind, 0)
        if size <= len(inline):
            values[tag] = inline[:size]
            continue
        try:
            file.seek(number(inline))
            values[tag] = file.exactly(size)
        except EOFError:
            whole = False
    return whole


def read_exif(tags: Tags) -> Captions:
    plain = {tag: decode(tags.values[tag]) for tag in _PLAIN if tag in tags.values}
    windows = {tag: decode_utf16(tags.values[tag]) for tag in _WINDOWS if tag in tags.values}
    title, comment = windows.get(Tag.XP_TITLE, ""), windows.get(Tag.XP_COMMENT, "")
    description = plain.get(Tag.DESCRIPTION, "")
    # Windows repeats the title as the description, and keeps what people write in its comment.
    if title and description == title:
        description = comment or description
    return Captions(
        title=[title, plain.get(Tag.IMAGE_TITLE, "")],
        description=[description],
        subject=[windows.get(Tag.XP_SUBJECT, "")],
        comments=[comment, _user_comment(tags.values.get(Tag.USER_COMMENT, b""), tags.big_endian)],
        keywords=list(split(windows.get(Tag.XP_KEYWORDS, ""), ";")),
        equipment=[plain.get(tag, "") for tag in (Tag.MAKE, Tag.MODEL, Tag.SOFTWARE)],
    )


def _user_comment(data: bytes, big_endian: bool) -> str:
    """Eight bytes name the character set, unless the writer forgot them."""
    charset, body = data[:8].rstrip(b"\0 ").upper(), data[8:]
    if charset == b"UNICODE":
        return decode_utf16(body, "utf-16-be" if big_endian else "utf-16-le")
    if charset == b"JIS":
        return decode(body.decode("iso2022_jp", "ignore").encode() if b"\x1b" in body else body, "cp932")
    text = body if charset in (b"ASCII", b"") else data
    # Some phones keep binary records here.
    return "" if any(byte < 9 for byte in text.partition(b"\0")[0][:64]) else decode(text)
