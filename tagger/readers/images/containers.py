"""Finding the metadata blocks in each image format, without touching pixels."""

import bisect
import re
import struct
import zlib
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import IO, cast

from PIL.JpegImagePlugin import JpegImageFile

from tagger.readers.formats import Container
from tagger.readers.images.captions import Captions, MetadataError, decode, split_list
from tagger.readers.images.exif import Tags, read_tags
from tagger.readers.images.heif import metadata_items
from tagger.readers.images.metered import MeteredFile

_EXIF_MARK = b"Exif\0\0"
_XMP_MARK = b"http://ns.adobe.com/xap/1.0/\0"
_EXTENDED_XMP_MARK = b"http://ns.adobe.com/xmp/extension/\0"
_EXTENDED_XMP_NAME = re.compile(rb"HasExtendedXMP\W{1,9}(\w{32})")
_PHOTOSHOP_MARK = b"Photoshop 3.0\0"
_PNG_TEXTS = {
    b"title": "title",
    b"description": "description",
    b"caption": "description",
    b"subject": "subject",
    b"comment": "comments",
    b"software": "equipment",
}
_PNG_PROFILES = {b"raw profile type " + kind for kind in (b"exif", b"app1", b"iptc", b"8bim", b"xmp")}
_PNG_XMP = b"xml:com.adobe.xmp"
_PNG_WANTED = {*_PNG_TEXTS, *_PNG_PROFILES, _PNG_XMP, b"keywords"}


@dataclass(slots=True)
class Blocks:
    """A file's metadata, not yet parsed."""

    exif: bytes = b""
    #: In place of `exif`, in a file that is itself a TIFF.
    tags: Tags | None = None
    iptc: bytes = b""
    photoshop: bytes = b""
    xmp: list[bytes] = field(default_factory=list)
    #: What the format holds as plain text.
    texts: Captions = field(default_factory=Captions)
    #: Why the search ended early. What came before that point is still here.
    damage: str | None = None


def find_blocks(raw: IO[bytes], container: Container) -> Blocks:
    blocks = Blocks()
    try:
        _FINDERS[container](MeteredFile(raw), blocks)
    except MetadataError as error:
        blocks.damage = str(error)
    except (EOFError, OSError, SyntaxError, ValueError, struct.error, zlib.error) as error:
        if isinstance(error, OSError) and error.errno:  # The disk's fault, not the file's.
            raise
        blocks.damage = f"the {container} data is damaged or cut short"
    blocks.exif = blocks.exif.removeprefix(_EXIF_MARK)
    return blocks


class _JpegHeader(JpegImageFile):
    """Made directly, it skips `Image.open`'s refusal of large panoramas."""

    def __init__(self, file: MeteredFile, segments: list[tuple[str, bytes]]) -> None:
        try:
            super().__init__(cast(IO[bytes], file))
        finally:
            segments.extend(getattr(self, "applist", ()))

    def _read_dpi_from_exif(self) -> None:
        """Skipped: it would load all of the EXIF data, and warn of any flaw in it."""


def _jpeg(file: MeteredFile, blocks: Blocks) -> None:
    segments: list[tuple[str, bytes]] = []
    try:
        _JpegHeader(file, segments)
    finally:
        _sort_segments(segments, blocks)


def _sort_segments(segments: list[tuple[str, bytes]], blocks: Blocks) -> None:
    def marked(mark: bytes) -> list[bytes]:
        return [data[len(mark) :] for _, data in segments if data.startswith(mark)]

    blocks.exif = b"".join(marked(_EXIF_MARK))
    blocks.photoshop = b"".join(marked(_PHOTOSHOP_MARK))
    blocks.texts.comments = [decode(data) for name, data in segments if name == "COM"]
    blocks.xmp = marked(_XMP_MARK)
    # Each piece starts with the 32-byte name of its packet, the packet's size and its own offset.
    pieces = sorted(marked(_EXTENDED_XMP_MARK))
    if pieces:
        wanted = _EXTENDED_XMP_NAME.search(b"".join(blocks.xmp))
        name = wanted[1] if wanted else pieces[0][:32]
        blocks.xmp.append(b"".join(piece[40:] for piece in pieces if piece.startswith(name)))


def _png(file: MeteredFile, blocks: Blocks) -> None:
    """Pillow reaches text after the pixels only by decoding them, and inflates text that is of no use."""
    position, previous = 8, b""
    while True:
        file.seek(position)
        header = file.exactly(8)
        size, kind = int.from_bytes(header[:4]), header[4:]
        if kind == b"IEND":
            return
        if not kind.isalpha():
            raise ValueError
        if kind == b"eXIf":
            blocks.exif = file.exactly(size)
        elif kind in (b"tEXt", b"zTXt", b"iTXt"):
            _png_text(file, kind, size, blocks)
        elif kind == b"IDAT" and header == previous:
            position = _last_of_run(file, header, range(position, file.size, size + 12))
        position, previous = position + size + 12, header


def _last_of_run(file: MeteredFile, header: bytes, positions: range) -> int:
    """Pixel chunks are consecutive and mostly of one size, so bisection passes thousands in a few reads."""

    def is_past(position: int) -> bool:
        file.seek(position)
        return file.read(8) != header

    return positions[bisect.bisect_left(positions, True, lo=1, key=is_past) - 1]


def _png_text(file: MeteredFile, kind: bytes, size: int, blocks: Blocks) -> None:
    start = file.exactly(min(size, 80))
    key, _, data = start.partition(b"\0")
    key = key.lower()
    if key not in _PNG_WANTED:
        return
    data += file.exactly(size - len(start))
    if kind == b"zTXt":
        data = file.inflate(data[1:])
    elif kind == b"iTXt":
        _language, _translated_key, text = data[2:].split(b"\0", 2)
        data = file.inflate(text) if data[0] else text
    if key == _PNG_XMP:
        blocks.xmp.append(data)
    elif key in _PNG_PROFILES:
        _raw_profile(data, blocks)
    elif key == b"keywords":
        blocks.texts.keywords += split_list(decode(data))
    else:
        getattr(blocks.texts, _PNG_TEXTS[key]).append(decode(data))


def _raw_profile(text: bytes, blocks: Blocks) -> None:
    """ImageMagick's form: a line with a name, a line with a length, then hexadecimal digits."""
    _name, _length, digits = text.removeprefix(b"\n").split(b"\n", 2)
    data = bytes.fromhex(digits.decode("ascii")).removeprefix(_PHOTOSHOP_MARK).removeprefix(_XMP_MARK)
    if data.startswith(b"8BIM"):
        blocks.photoshop = data
    elif data.startswith(b"\x1c"):
        blocks.iptc = data
    elif data.startswith((_EXIF_MARK, b"II", b"MM")):
        blocks.exif = data
    else:
        blocks.xmp.append(data)


def _gif(file: MeteredFile, blocks: Blocks) -> None:
    """Pillow reads no XMP here, and reaches later comments only by decoding the frames before them."""

    def skip_palette(flags: int) -> None:
        if flags & 0x80:
            file.seek(file.tell() + (6 << (flags & 7)))

    def skip_pieces() -> None:
        while (size := file.raw.read(1)) > b"\0":
            file.raw.read(size[0])

    skip_palette(file.exactly(13)[10])
    while (introducer := file.exactly(1)) != b";":
        if introducer == b",":
            skip_palette(file.exactly(9)[8])
            file.exactly(1)
            skip_pieces()
        elif introducer == b"!":
            _gif_extension(file, blocks)
        elif introducer != b"\0":
            raise ValueError


def _gif_extension(file: MeteredFile, blocks: Blocks) -> None:
    label = file.exactly(1)
    pieces = []
    while size := file.exactly(1)[0]:
        pieces.append(file.exactly(size))
    if label == b"\xfe":
        blocks.texts.comments.append(decode(b"".join(pieces)))
    elif label == b"\xff" and pieces[:1] == [b"XMP DataXMP"]:
        # XMP is stored whole, so what passed for the sizes of pieces is text too.
        packet = b"".join(bytes([len(piece)]) + piece for piece in pieces[1:])
        blocks.xmp.append(packet.partition(b"\x01\xff\xfe")[0])


def _webp(file: MeteredFile, blocks: Blocks) -> None:
    """Pillow reads the whole file, and refuses a panorama."""
    position, end = 12, 8 + int.from_bytes(file.exactly(12)[4:8], "little")
    while position < end:
        file.seek(position)
        kind, size = struct.unpack("<4sI", file.exactly(8))
        if kind == b"EXIF":
            blocks.exif = file.exactly(size)
        elif kind == b"XMP ":
            blocks.xmp.append(file.exactly(size))
        position += 8 + size + size % 2


def _tiff(file: MeteredFile, blocks: Blocks) -> None:
    blocks.tags = read_tags(file)
    if not blocks.tags.values and not blocks.tags.whole:
        raise EOFError


def _heif(file: MeteredFile, blocks: Blocks) -> None:
    for kind, data in metadata_items(file):
        if kind == "xmp":
            blocks.xmp.append(data)
        else:
            blocks.exif = data


_FINDERS: dict[Container, Callable[[MeteredFile, Blocks], None]] = {
    "JPEG": _jpeg,
    "PNG": _png,
    "GIF": _gif,
    "WebP": _webp,
    "TIFF": _tiff,
    "HEIF": _heif,
    "AVIF": _heif,
}
