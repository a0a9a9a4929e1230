"""The folder that a report goes to. Only files that a report made are ever replaced or removed."""

import re
from collections.abc import Iterable
from pathlib import Path

from tagger.errors import InputError
from tagger.model import digest

#: Near the top of every page, to tell it from someone else's index.html.
SIGNATURE = '<meta name="generator" content="pming-tagger report">'
#: `annotate` passes over folders of this name, so a report may lie inside a photo library.
_THUMBNAILS = "_thumbnails"
_OWN_THUMBNAIL = re.compile(r"tagger-[0-9a-f]{24}\.(jpg|part)")


class ReportFolder:
    def __init__(self, path: Path) -> None:
        """Raises `InputError` when something that is not a report's is in the way. Writes nothing."""
        self.page = path / "index.html"
        self._thumbnails = path / _THUMBNAILS
        for folder in (path, self._thumbnails):
            if folder.exists() and not folder.is_dir():
                raise InputError(folder, "not a folder; choose another place for the report")
        if self._thumbnails.is_symlink():
            raise InputError(self._thumbnails, "a link; choose another folder for the report")
        if self.page.is_symlink() or (self.page.exists() and not _is_report(self.page)):
            raise InputError(self.page, "not made by tagger, so it is left alone; choose another folder")

    def thumbnail(self, *identity: object) -> Path:
        """Where the thumbnail with this identity belongs."""
        return self._thumbnails / f"tagger-{digest(*identity)}.jpg"

    def link(self, file: Path) -> str:
        return file.relative_to(self.page.parent).as_posix()

    def write(self, file: Path, content: bytes) -> None:
        """By rename, so that an interrupted run leaves no half file to be reused."""
        file.parent.mkdir(parents=True, exist_ok=True)
        part = file.with_name(f"tagger-{digest(file.name)}.part")
        try:
            part.write_bytes(content)
            part.replace(file)
        finally:
            part.unlink(missing_ok=True)

    def finish(self, page: str, links: Iterable[str]) -> None:
        """Write the page, and remove earlier thumbnails, which a shared folder would give away."""
        self.write(self.page, page.encode(errors="replace"))
        used = set(links)
        for file in list(self._thumbnails.glob("*")):
            if _OWN_THUMBNAIL.fullmatch(file.name) and self.link(file) not in used:
                file.unlink()


def _is_report(page: Path) -> bool:
    if not page.is_file():
        return False
    with page.open("rb") as file:
        return SIGNATURE.encode() in file.read(512)
