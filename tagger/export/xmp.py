"""Writing labels to XMP sidecars, for photo managers to read. An image file is never changed."""

import os
import shutil
import uuid
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Literal, NamedTuple

from lxml import etree

from tagger.errors import InputError
from tagger.export.xmp_edit import EMPTY_SIDECAR, put_tags
from tagger.model import Annotation, Label, Problem
from tagger.readers.formats import IMAGE_SUFFIXES, suffix_of
from tagger.readers.images import xmp
from tagger.readers.images.captions import KeywordPath, MetadataError, tidy
from tagger.readers.images.embedded import read_embedded
from tagger.readers.images.keywords import ROOT
from tagger.readers.images.photo import is_short_name, read_sidecar
from tagger.readers.sidecars import Folder
from tagger.readers.walk import failure

_SEPARATORS_TO_DASHES = str.maketrans("|/", "--")


class Outcome(NamedTuple):
    image: str
    sidecar: str
    action: Literal["created", "updated", "unchanged"]
    #: Tags such as `tagger|ekman|joy`.
    added: tuple[str, ...]
    removed: tuple[str, ...]


class _Sidecar(NamedTuple):
    path: Path
    #: None for a file that is yet to be made.
    data: bytes | None
    rdf: xmp.Element
    #: Why it must not be written.
    objection: str | None = None


def write_sidecars(
    photos: Iterable[Annotation], *, short_names: bool, dry_run: bool
) -> Iterator[Outcome | Problem]:
    """Bring each image's sidecar up to date with its labels. Texts are passed over."""
    folder_at = cache(Folder.at)
    for item, labels, _ in photos:
        if item.kind != "image" or item.path is None:
            continue
        try:
            yield _export(Path(item.path), labels, folder_at, short_names=short_names, dry_run=dry_run)
        except InputError as error:
            yield Problem(error.where, error.cause)
        except OSError as error:
            yield failure(error.filename or item.path, error)


def _tag(label: Label) -> KeywordPath:
    steps = (
        tidy(step).translate(_SEPARATORS_TO_DASHES)
        for step in (label.vocabulary, *label.parents, label.label)
    )
    return (ROOT, *filter(None, steps))


def _export(
    image: Path,
    labels: Iterable[Label],
    folder_at: Callable[[Path], Folder],
    *,
    short_names: bool,
    dry_run: bool,
) -> Outcome:
    embedded = read_embedded(str(image))
    sidecar = _choose_sidecar(image, folder_at(image.parent), short_names)
    changes = put_tags(sidecar.rdf, [_tag(label) for label in labels], embedded.captions)
    if not changes.edited:
        return Outcome(str(image), str(sidecar.path), "unchanged", (), ())
    if sidecar.objection:
        raise InputError(sidecar.path, f"not written for {image.name}: {sidecar.objection}")
    if not dry_run:
        _save(sidecar)
    action: Literal["created", "updated"] = "created" if sidecar.data is None else "updated"
    return Outcome(str(image), str(sidecar.path), action, changes.added, changes.removed)


def _choose_sidecar(image: Path, folder: Folder, short_names: bool) -> _Sidecar:
    """The sidecar that reading would choose, or else a new one."""
    namesakes = folder.namesakes(image.name)
    shared = f"{namesakes[0]} shares this sidecar" if namesakes else None
    if name := folder.xmp_for(image.name):
        sidecar = _load(image.with_name(name))
        if not is_short_name(name, image.name):
            return sidecar
        claimed = xmp.Packet(sidecar.rdf).is_for(suffix_of(image.name))
        if claimed is not False:
            return sidecar if claimed or not shared else sidecar._replace(objection=shared)
    path = image.with_name(f"{image.stem if short_names else image.name}.xmp")
    objection = shared if short_names else None
    if os.path.lexists(path) or (short_names and suffix_of(image.stem) in IMAGE_SUFFIXES):
        objection = "a sidecar of this name describes another image"
    return _Sidecar(path, None, xmp.parse(EMPTY_SIDECAR), objection)


def _load(path: Path) -> _Sidecar:
    try:
        data = read_sidecar(str(path))
        rdf = xmp.parse(data)
    except MetadataError as error:
        raise InputError(path, f"left as it is: {error}") from error
    # A rename would replace a protected file without complaint.
    return _Sidecar(path, data, rdf, None if os.access(path, os.W_OK) else "the sidecar is read-only")


def _save(sidecar: _Sidecar) -> None:
    """Write by rename, so that the sidecar is whole at every moment."""
    tree = sidecar.rdf.getroottree()
    declared = (sidecar.data or EMPTY_SIDECAR).lstrip(b"\xef\xbb\xbf").startswith(b"<?xml ")
    declaration = b'<?xml version="1.0" encoding="UTF-8"?>\n' if declared else b""
    target = sidecar.path.resolve()
    temporary = target.with_name(f".tagger-{uuid.uuid4().hex}.tmp")
    try:
        with temporary.open("xb") as file:
            if sidecar.data is not None:
                _copy_access(target, temporary)
            file.write(declaration + etree.tostring(tree, encoding="utf-8") + b"\n")
            file.flush()
            os.fsync(file.fileno())
        if (target.read_bytes() if target.exists() else None) != sidecar.data:
            raise InputError(sidecar.path, "left as it is: another program changed it meanwhile")
        temporary.replace(target)
    except OSError as error:
        raise InputError(sidecar.path, failure(sidecar.path, error).cause) from error
    finally:
        with suppress(OSError):
            temporary.unlink()


def _copy_access(source: Path, target: Path) -> None:
    """Keep who may read and edit a sidecar, as far as the file system and our rights allow."""
    status = source.stat()
    if hasattr(os, "chown"):
        with suppress(OSError):
            os.chown(target, status.st_uid if os.geteuid() == 0 else -1, status.st_gid)
    with suppress(OSError):
        shutil.copymode(source, target)
