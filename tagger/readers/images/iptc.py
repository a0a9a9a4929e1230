"""IPTC records, and the Photoshop resources that carry them.

Pillow finds them only in a JPEG or TIFF that it has opened whole, and not across several segments.
"""

import hashlib
from collections import defaultdict

from tagger.readers.images.captions import Captions, decode

_RECORDS, _DIGEST = 0x0404, 0x0425
_CHARSET = b"\x01\x5a"
_OBJECT_NAME, _KEYWORDS, _HEADLINE, _CAPTION = b"\x02\x05", b"\x02\x19", b"\x02\x69", b"\x02\x78"
# The last byte of the ISO 2022 sequence that names an 8-bit character set.
_LEGACY_CHARSETS = {b"B": "iso8859-2", b"F": "iso8859-7", b"H": "iso8859-8", b"L": "iso8859-5"}


def unwrap_resources(data: bytes) -> tuple[bytes, bool]:
    """The IPTC records, and whether a program that knows no XMP has changed them since."""
    resources = {}
    at = 0
    while data.startswith(b"8BIM", at) and at + 12 <= len(data):
        code = int.from_bytes(data[at + 4 : at + 6])
        at += 6 + (data[at + 6] + 2 & ~1)  # The name and the value are padded to even lengths.
        size = int.from_bytes(data[at : at + 4])
        resources[code] = data[at + 4 : at + 4 + size]
        at += 4 + (size + 1 & ~1)
    records, digest = resources.get(_RECORDS, b""), resources.get(_DIGEST, b"")
    return records, any(digest) and digest != hashlib.md5(records, usedforsecurity=False).digest()


def read_iptc(data: bytes) -> Captions:
    records = defaultdict(list)
    at = 0
    while data.startswith(b"\x1c", at):
        key, size = data[at + 1 : at + 3], int.from_bytes(data[at + 3 : at + 5])
        at += 5
        if size & 0x8000:  # The rest says how many bytes hold the real size.
            width = size & 0x7FFF
            size = int.from_bytes(data[at : at + width])
            at += width
        if size > len(data) - at:
            break
        records[key].append(data[at : at + size])
        at += size
    charset = b"".join(records[_CHARSET])
    legacy = _LEGACY_CHARSETS.get(charset[-1:], "cp1252")

    def texts(key: bytes) -> list[str]:
        return [decode(value, legacy) for value in records[key]]

    return Captions(
        title=texts(_OBJECT_NAME),
        description=texts(_CAPTION),
        headline=texts(_HEADLINE),
        keywords=texts(_KEYWORDS),
    )
