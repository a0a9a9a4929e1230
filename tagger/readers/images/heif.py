"""The EXIF and XMP items of a HEIC or AVIF file (ISO/IEC 23008-12).

Pillow's plugins load the whole file to reach them, and a damaged HEIC file can crash the process.
"""

import io
from collections.abc import Iterator

from tagger.readers.images.metered import MeteredFile


class _Box(MeteredFile):
    """The content of a box."""

    def __init__(self, data: bytes) -> None:
        super().__init__(io.BytesIO(data))

    def number(self, width: int) -> int:
        return int.from_bytes(self.exactly(width))

    def version(self) -> int:
        return self.exactly(4)[0]


def _boxes(file: MeteredFile) -> Iterator[tuple[bytes, int]]:
    """The kind and content size of each box from here on, with the file at the start of its content."""
    while (start := file.tell()) < file.size:
        header = file.exactly(8)
        size = int.from_bytes(header[:4])
        end = start + (int.from_bytes(file.exactly(8)) if size == 1 else size or file.size - start)
        if end < file.tell():
            raise ValueError
        yield header[4:], end - file.tell()
        file.seek(end)


def _children(box: _Box) -> Iterator[tuple[bytes, _Box]]:
    return ((kind, _Box(box.exactly(size))) for kind, size in _boxes(box))


def metadata_items(file: MeteredFile) -> Iterator[tuple[str, bytes]]:
    """`exif` or `xmp`, and the data, for each item about the primary image."""
    kind, size = next((box for box in _boxes(file) if box[0] in (b"meta", b"moov")), (None, 0))
    if kind is None:
        raise EOFError
    if kind == b"moov":  # A sequence without a still image.
        return
    meta = _Box(file.exactly(size))
    meta.version()
    boxes = dict(_children(meta))
    if not boxes.keys() >= {b"iinf", b"iloc", b"pitm"}:
        raise ValueError
    kinds = dict(_item_kinds(boxes[b"iinf"]))
    if b"iref" in boxes:
        primary = boxes[b"pitm"].number(4 if boxes[b"pitm"].version() else 2)
        for item in _about_others(boxes[b"iref"], primary):
            kinds.pop(item, None)
    for item, is_inline, extents in _locations(boxes[b"iloc"]):
        if item in kinds:
            data = _gather(boxes.get(b"idat", _Box(b"")) if is_inline else file, extents)
            if kinds[item] == "exif":  # It starts with the distance to its TIFF header.
                yield "exif", data[4 + int.from_bytes(data[:4]) :]
            else:
                yield "xmp", file.inflate(data) if kinds[item] == "deflated xmp" else data


def _item_kinds(info: _Box) -> Iterator[tuple[int, str]]:
    info.number(4 if info.version() else 2)
    for _, entry in _children(info):
        item = entry.number(4 if entry.version() > 2 else 2)
        kind = entry.exactly(6)[2:]
        _name, *details = entry.read(entry.size).split(b"\0", 3)
        if kind == b"Exif":
            yield item, "exif"
        elif kind == b"mime" and details[:1] == [b"application/rdf+xml"]:
            yield item, "deflated xmp" if b"deflate" in details else "xmp"


def _about_others(references: _Box, primary: int) -> set[int]:
    """The items that describe only other images, such as a depth map or the rest of a burst."""
    width = 4 if references.version() else 2
    others, own = set[int](), set[int]()
    for kind, reference in _children(references):
        if kind == b"cdsc":
            item, count = reference.number(width), reference.number(2)
            described = reference.exactly(count * width)
            targets = (int.from_bytes(described[at : at + width]) for at in range(0, len(described), width))
            (own if primary in targets else others).add(item)
    return others - own


def _locations(table: _Box) -> Iterator[tuple[int, bool, list[tuple[int, int]]]]:
    """Each item's number, whether it lies in the `idat` box, and the start and size of its pieces."""
    version = table.version()
    offset_width, size_width = divmod(table.number(1), 16)
    base_width, index_width = divmod(table.number(1), 16)
    width = 4 if version == 2 else 2
    for _ in range(table.number(width)):
        item = table.number(width)
        is_inline = version > 0 and table.number(2) & 15 == 1
        table.number(2)
        base = table.number(base_width)
        extents = []
        for _ in range(table.number(2)):
            table.number(index_width if version else 0)
            extents.append((base + table.number(offset_width), table.number(size_width)))
        yield item, is_inline, extents


def _gather(source: MeteredFile, extents: list[tuple[int, int]]) -> bytes:
    pieces = []
    for start, size in extents:
        source.seek(start)
        pieces.append(source.exactly(size or source.size - start))
    return b"".join(pieces)
