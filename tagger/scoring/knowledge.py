"""What scoring knows about a language's words, beyond their counts. Every part may be empty."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field

from tagger.model import Concept


@dataclass(frozen=True, kw_only=True)
class Knowledge:
    """Words are as the lists in lexicons/english write them, not yet spelled as terms."""

    #: A label that holds one of these, or has a parent that does, is given only when the text names it.
    sensitive: Collection[str] = ()
    #: Groups of people, which are never evidence of an emotion.
    groups: Collection[str] = ()
    #: Relatives, neighbours and the like, and dates, which are none either.
    relations: Collection[str] = ()
    calendar: Collection[str] = ()
    #: Words for a death or a like loss, beside which no pleasant emotion comes first.
    losses: Collection[str] = ()
    #: Feelings with the words for them. Some have the parent "pleasant".
    feelings: Sequence[Concept] = ()
    #: Parents that say nothing of their children's sense.
    vague_parents: Collection[str] = ()
    #: The bundled labels of each kind of vocabulary. They lend their seeds to a seedless namesake.
    lenders: Mapping[str, Sequence[Concept]] = field(default_factory=dict)

    # These three come from WordNet, already spelled.
    #: For a word, its common kinds joined by commas.
    kinds: Mapping[str, str] = field(default_factory=dict)
    #: Words for physical things. A text about a neighbouring thing is not about them.
    things: Collection[str] = ()
    #: Words with several common senses.
    ambiguous: Collection[str] = ()
