"""Everything that may keep a request from being sent: --offline, the budget and earlier failures."""

from collections.abc import Callable, Hashable
from typing import TypeVar

from tagger.counts.engines.engine import Engine
from tagger.counts.engines.http import Unavailable, redact
from tagger.errors import SourceError
from tagger.settings import EngineSettings

Reply = TypeVar("Reply")

#: After so many failed queries in a row the service is taken to be down.
FAILURES_IN_A_ROW = 5


class Gate:
    def __init__(self, engine: Engine, settings: EngineSettings) -> None:
        self._engine = engine
        self._offline = settings.offline
        self._limit = engine.max_queries if settings.max_queries is None else settings.max_queries
        self._sent = 0
        self.forget_failures()
        engine.http.before_request = self._spend

    def forget_failures(self) -> None:
        self._failed: dict[Hashable, str] = {}
        self._in_a_row = 0
        self._down: str | None = None

    def approve(self, requests: int) -> None:
        """Raise unless a run may send so many more requests."""
        if not requests:
            return
        try:
            self._require(requests)
        except SourceError as error:
            raise SourceError(self._message(error)) from None

    def ask(self, query: Hashable, send: Callable[[], Reply]) -> Reply:
        """What `send` returns. A query that has failed fails again without being sent."""
        if known := self._failed.get(query) or self._down:
            raise SourceError(known)
        sent_before = self._sent
        try:
            self._require(1)
            reply = send()
        except SourceError as error:
            raise self._remember(query, error) from None
        except (LookupError, TypeError, AttributeError):
            raise self._remember(query, SourceError("the reply holds no count")) from None
        except OSError as error:
            raise self._remember(query, SourceError(str(error))) from None
        finally:
            # A plug-in may reach its service without `Engine.http`.
            self._sent = max(self._sent, min(sent_before + 1, self._limit))
        self._in_a_row = 0
        return reply

    def _require(self, requests: int) -> None:
        if self._offline:
            raise Unavailable("--offline, and the cache lacks some of the counts")
        if (needed := self._sent + requests) > self._limit:
            raise Unavailable(
                f"this run needs up to {needed:,} requests, and --max-queries is {self._limit:,}"
                if requests > 1
                else f"more requests are needed than the {self._limit:,} that --max-queries allows"
            )
        self._engine.check_environment()

    def _spend(self) -> None:
        self._require(1)
        self._sent += 1

    def _remember(self, query: Hashable, error: SourceError) -> SourceError:
        message = self._failed[query] = self._message(error)
        self._in_a_row += 1
        if isinstance(error, Unavailable) or self._in_a_row >= FAILURES_IN_A_ROW:
            self._down = message
        return SourceError(message)

    def _message(self, error: SourceError) -> str:
        return f"{self._engine.name}: {redact(str(error))}"
