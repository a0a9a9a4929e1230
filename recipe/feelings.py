"""What the table of feelings counts, how many times, and what it keeps."""

from collections import Counter
from collections.abc import Collection, Iterator, Mapping, Sequence
from itertools import chain
from pathlib import Path

from recipe import corpora, lessons
from recipe.corpora import EMOTIONS, Corpora
from recipe.feeling_cues import choose_cues
from recipe.lessons import MOODS, Lesson
from recipe.tables import Weighted, lexicon_terms
from tagger.counts.builder import TableBuilder
from tagger.counts.documents import term_sets, terms_of_each
from tagger.counts.table_format import Pruning
from tagger.model import Document
from tagger.terms.extract import Extractor
from tagger.terms.rules import TermRules
from tagger.vocabulary import load_vocabulary

#: How many times a text counts. One with shares is divided among the emotions as they say.
PUBLIC = {"goodnewseveryone": 17, "event2mind": 8, "cldr-emoji": 80}
#: Texts without emotion tags show which words are merely common.
PLAIN = {"wordnet": 5, "commonvoice": 26, "coco-captions": 32}
WRITTEN = {"everyday": 12, "implied": 5, "posts": 13, "recollections": 56, "stories": 28}
#: These go by the text's main mood. Unless plain service talk weighs most, "flight" itself means anger.
BALANCED = {
    "goemotions": {"joy": 19, "none": 120, "other": 57},
    "service": {"joy": 66, "none": 280, "other": 52},
    "feedback": {"joy": 29, "none": 90, "other": 13},
}
HEADLINES = 48
#: Most reviews are glad, so without the unhappy ones "dress" and "fabric" would mean joy.
REVIEWS = {"none": 2, "other": 12}
TAUGHT = dict.fromkeys(lessons.ASKED, 16) | {
    "crowdflower": 8,
    "goemotions": 9,
    "goodnewseveryone": 48,
    "event2mind": 26,
    "tatoeba": 13,
    "commonvoice": 20,
    "clothing-reviews": 6,
    "novels": 24,
    "wikipedia-0": 62,
}
#: A lone term that the teacher labelled counts so many times, and this much more for each plain use.
LONE = (30, 0.035)
#: The same for an association, by its strength, so that "peaceful" is not drowned by the dictionary.
ASSOCIATIONS = {1: (90, 0.0), 2: (200, 1.2), 3: (315, 3.0)}
_MOST_PLAIN_USES, _DENIED_JOY = 900, 45
#: Pairs without a word for a feeling are kept only when they are striking.
_PRUNING = Pruning(100_000, 28, 600, 10.0)


def write_feelings(
    output: Path, public: Corpora, rules: TermRules, taught: Mapping[str, list[Lesson]], lone: list[Lesson]
) -> None:
    extractor = Extractor(rules)
    headlines = lessons.graded(corpora.profiled("headlines.txt"))
    cues = choose_cues(
        chain(
            lessons.comments(public),
            lessons.situations(),
            headlines,
            lessons.reviews(public),
            *taught.values(),
        ),
        extractor,
    )
    extractor.look_for(cues=cues)
    seeds = lexicon_terms(extractor, "emotions")

    def wanted(term: str, _: int) -> bool:
        """Whatever else is kept that is no ordinary term would be taken for a cue."""
        bare = term.removeprefix(rules.negation_mark)
        is_ordinary = bare in rules.phrases or not (" " in bare or bare in rules.stop_words)
        return is_ordinary or term in cues or term in seeds

    with TableBuilder(output, pruning=_PRUNING) as builder:
        for terms, times in _documents(public, extractor, taught, lone):
            builder.add(terms, times)
        builder.write(rules, wanted=wanted, unpruned=seeds)


def _documents(
    public: Corpora, extractor: Extractor, taught: Mapping[str, list[Lesson]], lone: list[Lesson]
) -> Weighted:
    plain_uses: Counter[str] = Counter()
    for name, times in (PUBLIC | PLAIN).items():
        for terms in term_sets(public.documents(name), extractor):
            plain_uses.update(dict.fromkeys(terms, times) if name in PLAIN else {})
            yield terms, times
    seeds = {concept.name: set(concept.seeds) for concept in load_vocabulary("ekman").concepts}
    for texts, each in _labelled(public, taught):
        documents = (Document(text.text, text.tags) for text in texts)
        for text, terms in zip(texts, terms_of_each(documents, extractor), strict=True):
            # A finer tag that is a seed, as "annoyance" is of anger, would count the text twice.
            tagged = {emotion for emotion in EMOTIONS if not seeds[emotion].isdisjoint(text.tags)}
            yield from _split(terms, text.shares, each.get(text.mood, each["other"]), tagged)
    for term, shares, _ in lone:
        yield from _split({term}, shares, LONE[0] + LONE[1] * min(plain_uses[term], _MOST_PLAIN_USES))
    for strengths, entry in corpora.associations():
        term = extractor.spell(entry)
        for emotion, strength in strengths.items() if term else ():
            times, share = ASSOCIATIONS[strength]
            yield {term, emotion}, times + int(share * min(plain_uses[term], _MOST_PLAIN_USES))
        if term and strengths.get("joy", 0) > 1:
            denied = extractor.rules.negation_mark + term
            yield from (({denied, emotion}, _DENIED_JOY) for emotion in ("sadness", "anger"))


def _labelled(
    public: Corpora, taught: Mapping[str, list[Lesson]]
) -> Iterator[tuple[Sequence[Lesson], Mapping[str, int]]]:
    """Each body of texts with shares, and how many times one counts by its main mood."""
    for kind, times in BALANCED.items():
        yield list(lessons.comments(public) if kind == "goemotions" else lessons.situations(kind)), times
    for kind, number in WRITTEN.items():
        yield list(lessons.situations(kind)), {"other": number}
    yield list(lessons.graded(corpora.profiled("headlines.txt"))), {"other": HEADLINES}
    yield list(lessons.reviews(public)), REVIEWS
    for name, number in TAUGHT.items():
        yield taught[name], {"other": number}


def _split(terms: set[str], shares: list[float], times: float, tagged: Collection[str] = ()) -> Weighted:
    """A document once for each emotion, tagged with it, and once without a tag."""
    for mood, share in zip(MOODS, shares, strict=True) if terms else ():
        if count := round(times * share):
            yield terms | {mood} if mood in EMOTIONS and mood not in tagged else terms, count
