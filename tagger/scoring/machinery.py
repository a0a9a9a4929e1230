"""Loads what a labeller needs at its first text: the passage reader, and a scorer for each vocabulary."""

from collections.abc import Collection, Sequence
from functools import partial

from tagger.counts.bundled import bundled_table, feeling_cues
from tagger.counts.pool import Weighted, pool
from tagger.counts.specs import Sources
from tagger.files.cache import cached_json
from tagger.languages import language, lexicons_digest
from tagger.model import Vocabulary
from tagger.scoring.codebooks import refined
from tagger.scoring.emotions import EmotionScorer
from tagger.scoring.labeller import Machinery
from tagger.scoring.paper import PaperScorer
from tagger.scoring.passages import PassageReader
from tagger.scoring.ranking import Ranker
from tagger.scoring.scorer import Inputs, Scorer
from tagger.scoring.tags import TagScorer
from tagger.scoring.targets import Target, Targets, compile_targets
from tagger.scoring.tuning import CHUNK_HEAD_WEIGHT, Step
from tagger.settings import Method, Settings
from tagger.terms.extract import Extractor
from tagger.terms.parsing import Parser


def load_machinery(
    vocabularies: Sequence[Vocabulary], sources: Sources, settings: Settings, without: Collection[Step]
) -> Machinery:
    extractor = Extractor(sources.rules)
    counts = [(source.fingerprint, weight) for source, weight in sources.blend("tags")]
    rankers, phrases = [], []
    for vocabulary in vocabularies:
        blend = sources.spelled_alike(vocabulary.kind)
        key = [vocabulary.digest, lexicons_digest(), counts, sorted(without), settings.measure, settings.rho]
        compile_now = partial(_compiled, vocabulary, extractor, blend, settings, without)
        targets = Targets.from_json(
            cached_json("compiled", [key, Target._fields, Targets._fields], compile_now)
        )
        phrases += targets.phrases()
        name = language(sources.language).tables.get(vocabulary.kind)
        inputs = Inputs(blend, [Weighted(bundled_table(name), 1.0)] if name else [], settings, without)
        rankers.append(Ranker(vocabulary, _scorer(vocabulary.kind, targets, inputs), settings))
    tables = [part for part in sources.spelled_alike("tags") if not part.source.remote]
    table = pool(tables) if tables else None
    parser = Parser(settings.model, CHUNK_HEAD_WEIGHT) if settings.model else None
    reader = PassageReader(extractor, parser, settings.ignore, table)
    # Only the bundled table of feelings counts feeling cues, and no engine is sent them.
    bundled = any(source is None for source, _ in sources.given) and len(tables) == len(sources.given)
    cues = bundled and any(each.kind == "emotions" for each in vocabularies)
    extractor.look_for([*phrases, *reader.ignored], feeling_cues() if cues else frozenset())
    return Machinery(reader, rankers, table)


def _compiled(
    vocabulary: Vocabulary,
    extractor: Extractor,
    blend: Sequence[Weighted],
    settings: Settings,
    without: Collection[Step],
) -> Targets:
    targets = compile_targets(vocabulary, extractor, without)
    return (
        refined(targets, blend, settings)
        if vocabulary.kind == "tags" and Step.CODEBOOK not in without
        else targets
    )


def _scorer(kind: str, targets: Targets, inputs: Inputs) -> Scorer:
    if inputs.settings.method is Method.PAPER:
        return PaperScorer(targets, pool(inputs.blend), inputs.settings)
    return (EmotionScorer if kind == "emotions" else TagScorer)(targets, inputs)
