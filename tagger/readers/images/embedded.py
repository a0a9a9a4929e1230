"""What an image file says about itself, with its EXIF, XMP, IPTC and plain texts in order of trust."""

import io
import os
import re
import stat
from typing import IO, NamedTuple

from tagger.errors import InputError
from tagger.readers import formats
from tagger.readers.images import xmp
from tagger.readers.images.captions import Captions, MetadataError
from tagger.readers.images.containers import Blocks, find_blocks
from tagger.readers.images.exif import Tag, read_exif, read_tags
from tagger.readers.images.iptc import read_iptc, unwrap_resources
from tagger.readers.images.metered import MeteredFile

_PACKET_END = re.compile(rb"<\?xpacket end=.{3}\?>")


class Embedded(NamedTuple):
    captions: Captions
    #: Causes for which a part could not be read.
    flaws: tuple[str, ...] = ()
    #: The cause for which the rest of the file could not be read.
    damage: str | None = None


def open_regular(path: str) -> IO[bytes]:
    """Open a file without waiting for ever, should it be a pipe."""
    file = open(path, "rb", opener=lambda name, flags: os.open(name, flags | getattr(os, "O_NONBLOCK", 0)))  # noqa: SIM115
    if not stat.S_ISREG(os.fstat(file.fileno()).st_mode):
        file.close()
        raise InputError(path, "not a regular file")
    return file


def read_embedded(path: str) -> Embedded:
    with open_regular(path) as file:
        head = file.read(formats.HEAD_BYTES)
        if not head:
            raise InputError(path, "the file is empty")
        container = formats.container_of(head)
        opaque = formats.suffix_of(path) in formats.OPAQUE_SUFFIXES
        if container is None:
            if opaque:
                return Embedded(Captions())
            raise InputError(path, "not an image in a format that tagger reads")
        blocks = find_blocks(file, container)
    flaws: list[str] = []
    captions = _read_blocks(blocks, flaws)
    if opaque and blocks.damage:  # A RAW format may start like a TIFF and go on in its own way.
        return Embedded(captions, (*flaws, blocks.damage))
    return Embedded(captions, tuple(flaws), blocks.damage)


def _read_blocks(blocks: Blocks, flaws: list[str]) -> Captions:
    exif, values = Captions(), {}
    if tags := blocks.tags or (blocks.exif and read_tags(MeteredFile(io.BytesIO(blocks.exif)))):
        exif, values = read_exif(tags), tags.values
        if not tags.whole:
            flaws.append("part of the EXIF data is damaged")

    from_xmp = Captions()
    for data in filter(None, [*blocks.xmp, values.get(Tag.XMP)]):
        end = _PACKET_END.search(data)
        try:
            packet = xmp.Packet(xmp.parse(data[: end.end()] if end else data))
            from_xmp.extend(packet.captions(packet.keyword_lists()))
        except MetadataError as error:
            flaws.append(str(error))

    records, iptc_is_newer = unwrap_resources(blocks.photoshop or values.get(Tag.PHOTOSHOP, b""))
    iptc = read_iptc(blocks.iptc or values.get(Tag.IPTC) or records)

    merged = Captions()
    for part in (*((iptc, from_xmp) if iptc_is_newer else (from_xmp, iptc)), exif, blocks.texts):
        merged.extend(part)
    if exif.description and _leads(exif.description[0], merged.description):
        merged.description.insert(0, exif.description[0])
    return merged


def _leads(exif_description: str, descriptions: list[str]) -> bool:
    """The Metadata Working Group puts EXIF's description first.

    Not so when another field has it too, perhaps longer or in English, when it lost characters to ASCII,
    or when it is one word or all capitals, like the filler of a camera that we do not know.
    """
    repeated = sum(text.startswith(exif_description) for text in descriptions) > 1
    mangled = any(
        text.encode("ascii", "replace").decode() == exif_description != text for text in descriptions
    )
    return " " in exif_description and not (exif_description.isupper() or repeated or mangled)
