"""How an engine is named: ENGINE[:ARGUMENT][,SETTING=VALUE]..."""

from __future__ import annotations

import math
import re
from typing import TYPE_CHECKING, NamedTuple
from urllib.parse import urlsplit

from tagger.errors import UsageError

if TYPE_CHECKING:
    from importlib.metadata import EntryPoint

ENTRY_POINT_GROUP = "tagger.engines"
_BUILT_IN = {
    "opensearch": "opensearch:OpenSearch",
    "elasticsearch": "opensearch:OpenSearch",
    "wikipedia": "mediawiki:Wikipedia",
    "mediawiki": "mediawiki:MediaWiki",
    "flickr": "flickr:Flickr",
    "serpapi": "serpapi:SerpApi",
}
_ENGINE = re.compile(r"[a-z][\w-]+(?=[:,]|$)")
_SETTING = re.compile(r",(\w+)=")


class Spec(NamedTuple):
    entry_point: EntryPoint
    argument: str
    settings: dict[str, str]

    @classmethod
    def parse(cls, text: str) -> Spec | None:
        """None when the text names no engine."""
        named = _ENGINE.match(text)
        entry_point = _find(named[0]) if named else None
        if entry_point is None:
            return None
        argument, *settings = _SETTING.split(text.removeprefix(entry_point.name))
        return cls(entry_point, argument[1:], dict(zip(settings[::2], settings[1::2], strict=True)))

    @property
    def engine(self) -> str:
        return self.entry_point.name

    def number(self, setting: str, default: float) -> float:
        try:
            value = float(self.settings.get(setting, default))
        except ValueError:
            value = math.nan
        if not 0 < value < math.inf:
            raise UsageError(f"{self.engine}: {setting} must be a number above 0")
        return value

    def address(self, url: str, example: str) -> str:
        """The URL, once it is known to hold no secret. Messages do not repeat it, as it may hold one."""
        if "@" in url or "?" in url or "#" in url:
            raise UsageError(
                f"{self.engine}: the address may hold no credentials or parameters; "
                "keys and passwords are read from the environment"
            )
        try:
            parts = urlsplit(url)
            valid = parts.scheme in ("http", "https") and parts.hostname and parts.port != 0
        except ValueError:
            valid = False
        if not valid:
            raise UsageError(f"{self.engine} needs an address such as {example}")
        return url.rstrip("/")


def _find(name: str) -> EntryPoint | None:
    from importlib.metadata import EntryPoint, entry_points

    if name in _BUILT_IN:
        return EntryPoint(name, f"{__package__}.{_BUILT_IN[name]}", ENTRY_POINT_GROUP)
    return next(iter(entry_points(group=ENTRY_POINT_GROUP, name=name)), None)
