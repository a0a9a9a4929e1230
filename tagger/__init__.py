"""Label texts and photos with emotions and tags, by the PMING distance over hit counts."""

from typing import TYPE_CHECKING

from tagger.errors import TaggerError
from tagger.version import __version__

if TYPE_CHECKING:
    from tagger.api import Tagger

__all__ = ["Tagger", "TaggerError", "__version__"]


def __getattr__(name: str) -> "type[Tagger]":
    # The command and every spaCy pipeline import this package, and must not pay for the library.
    if name == "Tagger":
        from tagger.api import Tagger

        return Tagger
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
