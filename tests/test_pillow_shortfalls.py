"""Why the readers do not leave these files to Pillow. A skip says that Pillow has caught up on one."""

import io
import struct

import pytest
from PIL import Image, ImageFile, IptcImagePlugin

from tests.pictures import (
    captioned,
    chunk,
    encoded,
    gif,
    iptc,
    jpeg,
    png,
    read,
    resource,
    save,
    segment,
    tiff,
)

CAPTION = b"A calm canal"
XMP = captioned(CAPTION.decode())
RECORDS = iptc((120, CAPTION))


def exif_after_a_broken_tag():
    data = bytearray(tiff({0x010D: b"A document's name", 0x010E: CAPTION}))
    struct.pack_into("<L", data, 18, 60_000)
    return jpeg(exif=bytes(data))


def exif_in_utf8():
    data = bytearray(tiff({0x010E: CAPTION}))
    struct.pack_into("<H", data, 12, 129)
    return jpeg(exif=bytes(data))


def webp_panorama():
    """Its canvas is 65,536 by 4,096 pixels."""
    frames = {"save_all": True, "append_images": [Image.new("RGB", (8, 8))]}
    data = encoded("WEBP", xmp=XMP, **frames)
    return data[:24] + (65_535).to_bytes(3, "little") + (4_095).to_bytes(3, "little") + data[30:]


FILES = {
    "exif after a broken tag": exif_after_a_broken_tag(),
    "exif 3 in utf-8": exif_in_utf8(),
    "orf": encoded("TIFF", description=CAPTION.decode()).replace(b"II*\0", b"IIRO", 1),
    "iptc after a long record": jpeg(
        records=b"\x1c\x02\xca\x80\x04" + (40_000).to_bytes(4) + b"x" * 40_000 + RECORDS
    ),
    "iptc across segments": jpeg(
        segment(0xED, b"Photoshop 3.0\0" + resource(RECORDS)[:20]),
        segment(0xED, b"Photoshop 3.0\0" + resource(RECORDS)[20:]),
    ),
    "png text after the pixels": png(chunk(b"tEXt", b"Description\0" + CAPTION)),
    "gif xmp": gif(XMP),
    "webp panorama": webp_panorama(),
}


def pillow_finds_the_caption(data):
    try:
        image = Image.open(io.BytesIO(data))
        plain = [value for key, value in image.info.items() if key not in ("exif", "photoshop")]
        found = [*plain, IptcImagePlugin.getiptcinfo(image), dict(image.getexif())]
    except (AttributeError, OSError, SyntaxError, Image.DecompressionBombError):
        return False
    return CAPTION.decode() in repr(found)


@pytest.fixture(autouse=True)
def no_decoding(monkeypatch):
    monkeypatch.setattr(ImageFile.ImageFile, "load", property())


@pytest.mark.parametrize(
    "data", [jpeg(exif=tiff({0x010E: CAPTION})), jpeg(records=RECORDS), encoded("WEBP", xmp=XMP)], ids=len
)
def test_pillow_reads_the_plain_forms(data):
    assert pillow_finds_the_caption(data)


@pytest.mark.filterwarnings("ignore::UserWarning")
@pytest.mark.parametrize("kind", FILES)
def test_captions_that_pillow_loses_are_read(kind, tmp_path):
    save(tmp_path, {"a.jpg": FILES[kind]})
    assert read(tmp_path / "a.jpg")[0].description == CAPTION.decode()
    if pillow_finds_the_caption(FILES[kind]):
        pytest.skip(f"Pillow now reads this too: {kind}")
