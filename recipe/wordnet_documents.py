"""WordNet's links as documents, so that related words meet even where no text puts them together."""

from collections.abc import Iterable, Iterator

from recipe.wordnet import Synset, WordNet
from tagger.model import Document

#: Broader terms, wholes, derived forms, similar adjectives, topics, substances and attributes.
_NEIGHBOURS = ("@", "#m", "#p", "#s", "+", "&", ";c", "\\", "%s", "=")
#: Kinds, parts and members.
_CONTENTS = ("~", "%p", "%m")
_MOST_CONTENTS = 100


def linked_documents(wordnet: WordNet) -> Iterator[tuple[Document, int]]:
    """Each with how many times it counts. Senses that WordNet's tagged texts use count most."""
    used = {
        sense
        for key, senses in wordnet.senses.items()
        for number, sense in enumerate(senses)
        if key in wordnet.uses and wordnet.uses[key][number]
    }
    for synset in wordnet.synsets.values():
        neighbours = wordnet.linked(synset, *_NEIGHBOURS)
        yield Document(synset.definition, _words([synset, *neighbours])), 4 if synset in used else 1
        if ancestors := wordnet.ancestors(synset, depth=3):
            yield Document("", (*synset.words, *(broader.words[0] for broader in ancestors))), 4
        if contents := wordnet.linked(synset, *_CONTENTS)[:_MOST_CONTENTS]:
            yield Document(synset.definition, (*synset.words, *(part.words[0] for part in contents))), 2


def _words(synsets: Iterable[Synset]) -> tuple[str, ...]:
    return tuple(word for synset in synsets for word in synset.words)
