"""The marks that a term can have. sentences.py sets most of them."""

from typing import Final

#: In a negator's reach; the term's text then starts with the negation mark.
NEGATED: Final = 1 << 0
#: The first term after its negator: the thing that is denied.
DENIED: Final = 1 << 1
#: A person's name.
NAME: Final = 1 << 2
#: Capitalised inside a sentence.
PROPER: Final = 1 << 3
#: Wished for, supposed or over.
UNREAL: Final = 1 << 4
#: Said before a "but".
CONCEDED: Final = 1 << 5
QUESTIONED: Final = 1 << 6
#: A word of a phrase that is itself a term.
IN_PHRASE: Final = 1 << 7
#: A number, or a phrase that only a vocabulary knows. It can name a label, and is never counted.
LITERAL: Final = 1 << 8
#: A wording that hints at a feeling; see `Extractor.look_for`.
CUE: Final = 1 << 9
#: Not written in lower case.
CAPITALS: Final = 1 << 10
#: From a photo's keywords or name, and so in no sentence.
LISTED: Final = 1 << 11
#: Stands where a verb does: "train your staff".
VERB: Final = 1 << 12
#: Opens a sentence as a name would: "Apple charged me".
SUBJECT: Final = 1 << 13
#: From a photo's fields, which tell what it shows.
PICTURED: Final = 1 << 14
#: From here on, a scorer may add bits of its own.
FIRST_FREE: Final = 1 << 15
