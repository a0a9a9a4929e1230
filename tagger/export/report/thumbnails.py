"""Small upright copies of photos that hold nothing but their pixels."""

import io
import stat
import struct
from contextlib import suppress
from pathlib import Path

import pi_heif  # type: ignore[import-untyped]
from PIL import ExifTags, Image, ImageCms, ImageOps, PngImagePlugin, UnidentifiedImageError

from tagger import limits
from tagger.export.report.folder import ReportFolder
from tagger.model import Problem

SIDE = 640
#: JPEGs are decoded at a fraction of their size, and only that fraction counts.
MOST_PIXELS = 100_000_000
# Other formats that Pillow knows, such as EPS, would run outside programs.
_FORMATS = ("JPEG", "PNG", "TIFF", "WEBP", "GIF", "AVIF", "HEIF", "BMP")

pi_heif.register_heif_opener()
# Pillow would refuse a PNG with a long edit history in its XMP.
PngImagePlugin.MAX_TEXT_CHUNK = limits.METADATA_BYTES


def make_thumbnail(path: str, folder: ReportFolder) -> str | Problem:
    """The link to the image's thumbnail, which is made unless an earlier report left it."""
    try:
        status = Path(path).stat()
        if not stat.S_ISREG(status.st_mode):
            raise ValueError("not a regular file")
        file = folder.thumbnail(path, status.st_size, status.st_mtime_ns, status.st_ctime_ns, SIDE)
        content = None if file.exists() else _shrink(path)
    except Exception as error:  # Pillow's decoders raise many kinds for a damaged file.
        return Problem(path, f"no preview: {_cause(error)}", warning=True)
    if content:
        folder.write(file, content)
    return folder.link(file)


def _cause(error: Exception) -> str:
    if isinstance(error, UnidentifiedImageError):
        return "damaged, or in a format that cannot be drawn"
    if isinstance(error, Image.DecompressionBombError):
        return f"larger than the limit of {MOST_PIXELS:,} pixels"
    return (getattr(error, "strerror", None) or str(error)).lower()


def _shrink(path: str) -> bytes:
    with Image.open(path, formats=_FORMATS) as original:
        original.draft(None, (SIDE, SIDE))
        if original.width * original.height > MOST_PIXELS:
            raise Image.DecompressionBombError
        original.load()
        image = _resizable(original)
        image.thumbnail((SIDE, SIDE))
        # A new image has none of the original's metadata, which Pillow would otherwise carry over.
        clean = Image.new("RGB", image.size, "white")
        clean.paste(
            _in_srgb(image, original.info.get("icc_profile")), mask=image if image.mode == "RGBA" else None
        )
        clean.getexif()[ExifTags.Base.Orientation] = _orientation(original)
    content = io.BytesIO()
    ImageOps.exif_transpose(clean).save(content, "JPEG", quality=80)
    return content.getvalue()


def _orientation(loaded: Image.Image) -> object:
    """What is left to turn: loading has already turned a TIFF or HEIC."""
    try:
        return loaded.getexif().get(ExifTags.Base.Orientation)
    except (SyntaxError, ValueError, struct.error):  # Damaged EXIF leaves the pixels worth showing.
        return None


def _resizable(image: Image.Image) -> Image.Image:
    if image.mode.startswith("I"):
        # Converting would clip 16-bit greys to white instead of scaling them.
        return image.convert("I").point(lambda value: value / 256).convert("L")
    if image.has_transparency_data:
        return image.convert("RGBA")
    return image if image.mode in ("RGB", "L", "CMYK") else image.convert("RGB")


def _in_srgb(image: Image.Image, profile: bytes | None) -> Image.Image:
    """Without its profile, a wide-gamut photo would look washed out."""
    if profile:
        with suppress(ImageCms.PyCMSError):
            srgb = ImageCms.createProfile("sRGB")
            return ImageCms.profileToProfile(image, io.BytesIO(profile), srgb, outputMode="RGB") or image
    return image
