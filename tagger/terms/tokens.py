"""Cuts a run of non-space characters into tokens with spaCy, after taking out what spaCy mishandles."""

import re
import unicodedata
from functools import cached_property, lru_cache
from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING

from tagger.errors import UsageError
from tagger.files.cache import cached_json
from tagger.terms.hashtags import WordParter

if TYPE_CHECKING:
    from spacy.language import Language

#: spaCy's tokenizer is quadratic in the length of a run without spaces.
_LONGEST_RUN = 64
#: spaCy keeps every string it has seen, so its pipeline is renewed at this many.
_MOST_STRINGS = 300_000
_MOST_PIECES = 50_000

#: A start, an end and the lower-case text.
Token = tuple[int, int, str]

_LOOK_ALIKES = str.maketrans(
    dict.fromkeys("’‘ʼ´`′＇", "'") | dict.fromkeys("_*~|\\\x00\u200b\ufeff", " ") | {"İ": "I", "‑": "-"}
)
_NOT_WORDS = re.compile(
    r"(?:https?://|ftp://|www\.)\S*"  # links
    r"|[\w.+-]{0,64}@\w[\w.-]*"  # addresses and handles
    r"|(?<![\w.-])[\w.-]{1,64}\.(?:com|org|net|edu|gov|io|ly|co\.uk)\b\S*"  # bare hosts
    r"|(?<!\w)/?[ur]/[\w-]+"  # forum names
    r"|[\ud800-\udfff]"  # lone surrogates
    r"|\x1b\[[0-9;]{0,32}[a-z]"  # terminal colours
    r"|&#?\w{2,8};"  # HTML entities
    r"|</?[a-z][a-z0-9]{0,9}/?>"  # HTML tags
    r"|[\u200d\ufe0e\ufe0f\u20e3\u2640\u2642\U0001f3fb-\U0001f3ff\U0001f1e6-\U0001f1ff]",  # emoji modifiers
    re.IGNORECASE,
)
_BLOB = re.compile(r"(?<![A-Za-z0-9+/=])(?=[A-Za-z+/=]{0,60}\d)[A-Za-z0-9+/=]{60,}")
_PICTURES = re.compile(
    r"[\u231a-\u23ff\u2600-\u27bf\u2b50\u2b55\U0001f000-\U0001faff]"
    r"|(?<!\d)(?:[:;=]['-]?(?:\)+|\(+|[dp/])|</?3+)(?![\w/])"
)
_HASHTAG = re.compile(r"#(\w+)")
_HUMP = re.compile(r"(?<=[a-z])(?=[A-Z0-9])|(?<=[A-Z])(?=[A-Z][a-z])|(?<=[0-9])(?=[A-Z])")
#: Punctuation that parts words even without a space, which spaCy often leaves inside a token.
_SEPARATOR = re.compile(
    r"[!?]+|\.{2,}|-{2,}|[()\[\]{}\"“”/#+=<>;…—–。，！？]|[,:](?!\d)|(?<=[a-z]{3})\.(?=[a-z])"
)
#: Most runs are a word, perhaps with the mark that ends its clause.
_PLAIN = re.compile(r"(?!www\.)([a-z]+)((?<=..)[.,!?:;])?")
_RUN = re.compile(r"\S+")
_WORD_PIECE = re.compile(rf"\w{{1,{_LONGEST_RUN}}}")
_STRETCHED = re.compile(r"([a-z])\1{2,}")
_ACCENTS = re.compile("[\u0300-\u036f]")


def blank_pipeline(language: str) -> "Language":
    import spacy

    try:
        return spacy.blank(language)
    except ImportError as error:
        cause = str(error).splitlines()[0]
        raise UsageError(f"spaCy has no tokenizer for the language {language!r} here: {cause}") from None


def fold(word: str, *, accents: bool) -> str:
    """One spelling for a lower-case word's Unicode variants, and for letters stretched for effect."""
    if not word.isascii():
        word = unicodedata.normalize("NFKC", word.replace("\xad", "")).lower()
        if accents:
            word = unicodedata.normalize("NFC", _ACCENTS.sub("", unicodedata.normalize("NFD", word)))
    return _STRETCHED.sub(r"\1\1", word) if _STRETCHED.search(word) else word


def _blanked(match: re.Match[str]) -> str:
    return " " * len(match[0])


def _picture_term(picture: str) -> str:
    """An emoji itself, or one spelling for each kind of emoticon."""
    if len(picture) == 1:
        return picture
    return picture.rstrip("3") + "3" if picture[0] == "<" else ":" + picture[-1]


class Tokenizer:
    def __init__(self, language: str, common_words: str = "") -> None:
        self._language = language
        self._parter = WordParter(common_words)
        self._cut = lru_cache(_MOST_PIECES)(self._cut_by_spacy)
        # Importing spaCy takes longer than all else in a small run, so what it always says is kept.
        spec = find_spec("spacy")
        installed = spec and spec.origin and (spec.origin, Path(spec.origin).stat().st_mtime)
        self._special_cases: dict[str, list[Token]] = cached_json(
            "special-cases", [language, installed], self._ask_special_cases
        )

    @cached_property
    def _nlp(self) -> "Language":
        nlp = blank_pipeline(self._language)
        # Working out each new word's shape and the like would be most of spaCy's work.
        nlp.vocab.lex_attr_getters = {}  # type: ignore[attr-defined]
        return nlp

    def _ask_special_cases(self) -> dict[str, list[Token]]:
        """A rule-based tokenizer splits plain letters only in these: "dont". Other tokenizers have none."""
        return {case: self._cut(case) for case in getattr(self._nlp.tokenizer, "rules", None) or ()}

    def tokens(self, run: str) -> list[Token]:
        """Each word, picture and punctuation mark, in order."""
        if len(run) <= _LONGEST_RUN and (plain := _PLAIN.fullmatch(lower := run.lower())) and run.isascii():
            word, stop = plain.groups()
            if not stop:
                return self._by_spacy(word, 0)
            if self._special_cases and lower not in self._special_cases:
                return [*self._by_spacy(word, 0), (len(word), len(run), stop)]
        # Every step keeps the length, so that positions still point into the user's text.
        text = _NOT_WORDS.sub(_blanked, _BLOB.sub(_blanked, run)).translate(_LOOK_ALIKES)
        humps = [tag.start(1) + cut for tag in _HASHTAG.finditer(text) for cut in self._cuts(tag[1])]
        text = text.lower()
        found = [(*match.span(), _picture_term(match[0])) for match in _PICTURES.finditer(text)]
        text = _PICTURES.sub(_blanked, text)
        found += [
            (*match.span(), "?" if "?" in match[0] else match[0][:2]) for match in _SEPARATOR.finditer(text)
        ]
        text = _SEPARATOR.sub(_blanked, text)
        for start, end in zip([0, *humps], [*humps, len(text)], strict=True):
            for piece in _RUN.finditer(text, start, end):
                long = len(piece[0]) > _LONGEST_RUN
                for part in _WORD_PIECE.finditer(text, *piece.span()) if long else [piece]:
                    found += self._by_spacy(part[0], part.start())
        return sorted(found)

    def _cuts(self, hashtag: str) -> list[int]:
        humps = [hump.start() for hump in _HUMP.finditer(hashtag)]
        return humps if humps or len(hashtag) > _LONGEST_RUN else self._parter.cuts(hashtag.lower())

    def _by_spacy(self, text: str, offset: int) -> list[Token]:
        if (tokens := self._special_cases.get(text)) is None:
            if self._special_cases and text.isascii() and (text.isalpha() or len(text) == 1):
                return [(offset, offset + len(text), text)]
            tokens = self._cut(text)
        return [(offset + start, offset + end, token) for start, end, token in tokens]

    def _cut_by_spacy(self, text: str) -> list[Token]:
        if len(self._nlp.vocab.strings) > _MOST_STRINGS:
            del self._nlp
        return [(token.idx, token.idx + len(token), token.text) for token in self._nlp.tokenizer(text)]
