"""What a search engine has to provide. A plug-in subclasses `Engine` and writes `count`."""

import os
import re
import unicodedata
from abc import ABC, abstractmethod
from collections.abc import Sequence

from tagger.counts.engines.http import Http, Unavailable
from tagger.counts.engines.spec import Spec
from tagger.errors import SourceError, UsageError

_JOINERS = "'.-"
_NO_EFFECT_ON_HITS = ("rate", "timeout", "total", "buckets")


class Engine(ABC):
    """A service that counts documents. Caching, the budget and the scale are added around it."""

    #: M, for a service that cannot tell it.
    total: float | None = None
    #: Requests a second.
    rate: float = 1
    #: Seconds to wait for a reply.
    timeout: float = 30
    #: The default of --max-queries.
    max_queries = 1000
    #: How many seeds stand for a label; None for all.
    seed_limit: int | None = 2
    #: Environment variables without which nothing is sent.
    requires: tuple[str, ...] = ()
    #: The settings it takes besides `rate` and `timeout`.
    settings: tuple[str, ...] = ("total",)

    def __init__(self, spec: Spec) -> None:
        known = sorted(["rate", "timeout", *self.settings])
        if unknown := spec.settings.keys() - known:
            raise UsageError(f"{spec.engine} has no setting {min(unknown)}; it has {', '.join(known)}")
        self.spec = spec
        #: What follows the colon in `--source`.
        self.argument = spec.argument
        self.http = Http(spec.number("rate", self.rate), spec.number("timeout", self.timeout))
        if "total" in spec.settings:
            self.total = spec.number("total", 1)

    @abstractmethod
    def count(self, terms: Sequence[str]) -> int:
        """How many documents hold all of one or two terms; without `total`, also of none, which is M.

        Raises `SourceError` when this query failed, and `Unavailable` when every other would too.
        """

    @property
    def name(self) -> str:
        """Shown, stored, and the key of the cache: the spec without settings that change no hit count."""
        settings = sorted(self.spec.settings.items())
        return ",".join(
            [
                f"{self.spec.engine}:{self.argument}" if self.argument else self.spec.engine,
                *(f"{key}={value}" for key, value in settings if key not in _NO_EFFECT_ON_HITS),
            ]
        )

    def normalise(self, term: str) -> str:
        """The term as it is sent: plain lower-case words, with nothing that could be an operator.

        An empty result counts 0 without a request.
        """
        text = unicodedata.normalize("NFC", term).lower().replace("’", "'")
        kept = "".join(c if c in _JOINERS or unicodedata.category(c)[0] in "LMN" else " " for c in text)
        words = re.sub(f"[{_JOINERS}]{{2,}}", " ", kept).split()
        return " ".join(word.strip(_JOINERS) for word in words if any(map(str.isalnum, word)))

    def secret(self, variable: str) -> str:
        """An environment variable's value, which is from now on kept out of messages."""
        return self.http.hide(os.environ.get(variable, "").strip())

    def check_environment(self) -> None:
        for variable in self.requires:
            if not self.secret(variable):
                raise Unavailable(f"the environment variable {variable} is not set")


def all_phrases(terms: Sequence[str]) -> str:
    """The query, in the syntax that most engines share, for documents with each term as a phrase."""
    return " ".join(f'"{term}"' for term in terms)


def as_count(value: object) -> int:
    """A count from a reply. Anything else is an error, never 0."""
    if not re.fullmatch(r"[0-9]{1,18}", str(value)):
        raise SourceError("the reply holds no count")
    return int(str(value))
