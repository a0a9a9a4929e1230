"""Search engines as count sources. docs/engines.md describes them and how to add one."""

from __future__ import annotations

from typing import TYPE_CHECKING

from tagger.counts.engines.spec import Spec

if TYPE_CHECKING:
    from tagger.counts.source import CountSource
    from tagger.settings import EngineSettings
    from tagger.terms.rules import TermRules


def open_engine(spec: str, settings: EngineSettings, rules: TermRules) -> CountSource | None:
    """The source for a `--source` value, or None when the value names no engine. Sends nothing."""
    parsed = Spec.parse(spec)
    if parsed is None:
        return None
    from tagger.counts.engines.opensearch import OpenSearch
    from tagger.counts.engines.opensearch_source import OpenSearchSource
    from tagger.counts.engines.source import EngineSource

    engine = parsed.entry_point.load()(parsed)
    if isinstance(engine, OpenSearch):
        return OpenSearchSource(engine, settings, rules)
    return EngineSource(engine, settings, rules)


def engine_name(spec: str) -> str | None:
    """The name under which a `--source` value is cached, or None when it names no engine."""
    parsed = Spec.parse(spec)
    return None if parsed is None else str(parsed.entry_point.load()(parsed).name)
