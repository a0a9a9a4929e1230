"""Flickr, counting the public photos that carry tags."""

import re
from collections.abc import Sequence
from typing import Any

from tagger.counts.engines.engine import Engine, as_count
from tagger.counts.engines.http import Busy, Unavailable, quote_reply
from tagger.counts.engines.spec import Spec
from tagger.errors import SourceError, UsageError

KEY = "FLICKR_API_KEY"
URL = "https://api.flickr.com/services/rest/"
_PASSING_ERRORS = (0, 10, 105, 201)
_INVALID_KEY = 100


class Flickr(Engine):
    """Searches tags, since only for them does Flickr document how to ask for two terms at once."""

    total = 1e10
    rate = 1  # A key may make 3,600 calls an hour.
    requires = (KEY,)
    settings = ("total", "url")

    def __init__(self, spec: Spec) -> None:
        super().__init__(spec)
        if spec.argument:
            raise UsageError(f"flickr takes no argument; its key is read from {KEY}")
        self.url = spec.address(spec.settings.get("url", URL), URL) + "/"

    def normalise(self, term: str) -> str:
        """Flickr matches a tag without its spaces and punctuation."""
        return re.sub("[ '.-]", "", super().normalise(term))

    def count(self, terms: Sequence[str]) -> int:
        reply = self.http.get(
            self.url,
            _check,
            method="flickr.photos.search",
            api_key=self.secret(KEY),
            tags=",".join(terms),
            tag_mode="all",
            per_page=1,
            format="json",
            nojsoncallback=1,
        )
        return as_count(reply["photos"]["total"])


def _check(reply: Any) -> None:
    if reply["stat"] != "ok":
        code = reply.get("code")
        kind = Busy if code in _PASSING_ERRORS else Unavailable if code == _INVALID_KEY else SourceError
        raise kind(quote_reply(f"error {code}: {reply.get('message', '')}"))
