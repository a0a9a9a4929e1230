"""Tells a text's language. Its common words settle most texts, and py3langid is asked about the rest."""

import re
import struct
from array import array
from bisect import bisect_left
from collections.abc import Callable, Sequence
from functools import cache, cached_property
from typing import NamedTuple

from tagger.languages import DEFAULT, LANGUAGES, read_packed
from tagger.languages.spelling import LETTERS, Memo, normal

CODES = tuple(LANGUAGES)
_ENGLISH = CODES.index(DEFAULT.code)
#: A text's tally is one integer with 16 bits for each language's score, and for four counts of words: those
#: plainly of a further language, unknown ones, everyday English ones, and all. So `sum` does the work.
_LANES = struct.Struct(f"<{len(CODES) + 4}H")
_ROW = len(CODES) + 1
_UNKNOWN = bytes(_ROW)

# A word scores ten for each power of ten of its frequency, from nothing at once in ten million words.
#: What a language gains from being English, and from being that of the text's surroundings.
_ENGLISH_START, _SURROUNDINGS, _ENGLISH_AMONG_OTHERS = 18, 22, 12
#: The lead that settles a few everyday English words as English.
_CLEAR_PHRASE = _SURROUNDINGS - _ENGLISH_AMONG_OTHERS
_LIBRARY_VOTE, _LIBRARY_SURE = 20, 0.5
#: From these scores in English, a word is one that English texts use, and an everyday one.
_USED, _EVERYDAY = 10, 17
#: Numbers of words, and the share of strange ones from which the library is asked.
_FEW, _SHORT, _STRANGE_SHARE = 3, 7, 0.3
#: A text is plainly English if more than this share of its words can only be English.
_PLAIN_SHARE = 0.2
_SAMPLE, _WINDOWS = 1_500, 5
_WORD = re.compile(LETTERS)
_NOT_PROSE = re.compile(r"://|www\.|[@=\\<_]|\w\.\w\w|^/?[ur]/|[a-z]\d|\d[a-z]")
#: Counted as a word that only English has.
_CONTRACTION = re.compile(r"[a-z](?:n['’]t|['’](?:re|ve|ll))\b|\bi['’][md]\b", re.IGNORECASE)
_SCRIPT = re.compile(r"[\u0370-\u1dff\u3040-\ud7ff]{2}")
#: The library's names for no language, and for languages that English slang is taken for.
_NO_ANSWER = frozenset({"zxx", "pcm", "la", "vo", "eo"})
#: Small neighbours, for which the library often takes careless writing. It must be all but certain of them.
_NEIGHBOURS = frozenset("gl an ext oc lij vec wa gcf gcr lb fy".split())  # noqa: SIM905
_NEIGHBOUR_SURE = 0.95


class Guess(NamedTuple):
    """The language of a text by itself, and the scores of `CODES` if its surroundings could change that."""

    code: str
    scores: tuple[int, ...] = ()

    def among(self, surroundings: str | None) -> str:
        """The language, given that of the text's file, folder, photo or vocabulary."""
        if not self.scores or surroundings not in CODES or surroundings == self.code:
            return self.code
        scores = list(self.scores)
        scores[CODES.index(surroundings)] += _SURROUNDINGS
        scores[_ENGLISH] += _ENGLISH_AMONG_OTHERS * (surroundings != DEFAULT.code)
        return CODES[scores.index(max(scores))]


_SURE = tuple(map(Guess, CODES))


class Detector:
    def __init__(self) -> None:
        plain = read_packed(DEFAULT.dictionary_file.with_name("plain.json.zst"))
        self._english, self._foreign = (frozenset(plain[key].split()) for key in ("english", "foreign"))
        self._tallies, self._rows = Memo(self._run_tally), Memo(self._row)

    def guess(self, text: str) -> Guess:
        if len(text) > _SAMPLE:
            step, width = len(text) // _WINDOWS, _SAMPLE // _WINDOWS
            starts = range((step - width) // 2, step * _WINDOWS, step)
            text = " ".join(text[start : start + width] for start in starts)
        words = text.lower().split()
        if text.isascii() and self._foreign.isdisjoint(words) and not self._english.isdisjoint(words):
            return _SURE[_ENGLISH]
        english = len(self._english.intersection(words))
        if english > max(1, len(words) * _PLAIN_SHARE) and english > _FEW * len(
            self._foreign.intersection(words)
        ):
            return _SURE[_ENGLISH]
        return self._weigh(text, loans=len(words) <= _SHORT)

    def _weigh(self, text: str, *, loans: bool) -> Guess:
        runs = (self._loans.sub(" ", text) if loans else text).split()
        tally = sum(map(self._tallies.__getitem__, runs))
        *scores, further, unknown, english, count = _LANES.unpack(tally.to_bytes(_LANES.size, "little"))
        if english + (unknown if english > 1 else 0) == count <= _FEW:
            # "Die", "no pain": whatever else they could be, they are English.
            is_clear = count > 1 and scores[_ENGLISH] > sorted(scores)[-2] + _CLEAR_PHRASE
            return Guess(DEFAULT.code, () if is_clear else tuple(scores))
        strange, best = further + unknown, max(scores)
        if best > scores[_ENGLISH]:
            doubtful = strange >= _STRANGE_SHARE * count and (further or unknown > 1) and count > 1
        else:
            doubtful = english < _STRANGE_SHARE * count and (further > 1 or strange > _FEW)
        if doubtful or (count and not best and not text.isascii()):
            code, chance = self._classify(text)
            if code in CODES:
                scores[CODES.index(code)] += round(_LIBRARY_VOTE * chance)
            elif doubtful and _is_further(code, chance, further, count):
                return Guess(code)
        second, best = sorted(scores)[-2:]
        if best - second > _SURROUNDINGS:
            return _SURE[scores.index(best)]
        leads = best > scores[_ENGLISH] + _ENGLISH_START
        return Guess(CODES[scores.index(best)] if leads else DEFAULT.code, tuple(scores))

    def is_english(self, word: str) -> bool:
        return self._rows[word.lower()][_ENGLISH] >= _USED

    def lead(self, word: str, code: str) -> int:
        """By how much a word is more usual in a language than in English."""
        row = self._rows[word.lower()]
        return row[CODES.index(code)] - row[_ENGLISH]

    def _row(self, word: str) -> bytes:
        """A lower-case word's score in each of `CODES`, and whether it is plainly of a further language."""
        (words, edges, rows), wanted = self._common, word.encode(errors="surrogatepass")
        place = bisect_left(range(len(edges) - 1), wanted, key=lambda n: words[edges[n] : edges[n + 1] - 1])
        is_listed = place < len(edges) - 1 and words[edges[place] : edges[place + 1] - 1] == wanted
        return rows[_ROW * place : _ROW * (place + 1)] if is_listed else _UNKNOWN

    def _run_tally(self, run: str) -> int:
        """Of a run of non-space characters."""
        if run.isalpha():
            return self._word_tally(run)
        if _CONTRACTION.search(run):
            return self._word_tally("would")
        return 0 if _NOT_PROSE.search(run) else sum(map(self._word_tally, _WORD.findall(run)))

    def _word_tally(self, word: str) -> int:
        if not word.isascii() and _SCRIPT.search(word := normal(word)):
            # It counts twice, since some scripts leave no spaces between words.
            return int.from_bytes(_LANES.pack(*_UNKNOWN[1:], 2, 0, 0, 2), "little")
        row, is_lower = self._row(word.lower()), word.islower()
        native = row[_ENGLISH]
        if native >= _USED and not is_lower:
            # "Rio" and "Janeiro" are at home in an English caption.
            row = bytes([*(min(score, (score + 3 * native) // 4) for score in row[:-1]), 0])
        return int.from_bytes(
            _LANES.pack(*row, row is _UNKNOWN and is_lower, native >= _EVERYDAY, 1), "little"
        )

    @cached_property
    def _common(self) -> tuple[bytes, Sequence[int], bytes]:
        """The sorted words, where each begins, and their rows. As strings they would take 50 MB."""
        import numpy as np

        data = read_packed(DEFAULT.dictionary_file.with_name("common.json.zst"))
        words = f" {data['words']} ".encode()
        edges = np.flatnonzero(np.frombuffer(words, np.uint8) == ord(" ")) + 1
        return words, array("q", edges.tobytes()), bytes.fromhex(data["rows"])

    @cached_property
    def _loans(self) -> re.Pattern[str]:
        return re.compile(rf"\b(?:{'|'.join(map(re.escape, DEFAULT.words('loans')))})\b", re.IGNORECASE)

    @cached_property
    def _classify(self) -> Callable[[str], tuple[str, float]]:
        from py3langid.langid import MODEL_FILE, LanguageIdentifier

        identifier = LanguageIdentifier.from_model_file(MODEL_FILE, norm_probs=True)  # type: ignore[no-untyped-call]
        classify: Callable[[str], tuple[str, float]] = identifier.classify
        return classify


def _is_further(code: str, chance: float, further: int, count: int) -> bool:
    if code in _NO_ANSWER:
        return False
    if code in _NEIGHBOURS:
        return chance >= _NEIGHBOUR_SURE
    # The library divides its chances among close kin, such as Danish and Norwegian.
    return chance >= _LIBRARY_SURE or (further > 1 and further >= _STRANGE_SHARE * count)


@cache
def detector() -> Detector:
    return Detector()
