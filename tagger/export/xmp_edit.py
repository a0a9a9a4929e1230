"""Putting tags into an XMP packet, so that all else in it survives and they can be taken out again."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from lxml import etree

from tagger.readers.images import keywords
from tagger.readers.images.captions import Captions, KeywordPath, split
from tagger.readers.images.keywords import COPIES_RECORD, ROOT, TAGS_RECORD
from tagger.readers.images.xmp import (
    HIERARCHICAL_SUBJECT,
    RDF,
    SEPARATORS,
    SUBJECT,
    TAGS_LIST,
    Element,
    Packet,
    items_of,
    text_of,
)

EMPTY_SIDECAR = f"""<?xml version="1.0" encoding="UTF-8"?>
<x:xmpmeta xmlns:x="adobe:ns:meta/">
 <rdf:RDF xmlns:rdf="{RDF[1:-1]}"/>
</x:xmpmeta>
""".encode()

_PREFIXES = {SUBJECT: "dc", HIERARCHICAL_SUBJECT: "lr", TAGS_LIST: "digiKam"}
#: Lists the properties that an export created, and so keeps filled with the photo's own keywords.
_CREATED_RECORD = f"{{{keywords.NAMESPACE}}}Created"


class Changes(NamedTuple):
    edited: bool
    #: Our tags, as `lr:hierarchicalSubject` spells them.
    added: tuple[str, ...]
    removed: tuple[str, ...]


def put_tags(rdf: Element, tags: Sequence[KeywordPath], embedded: Captions) -> Changes:
    """Make `tags` the packet's only tags of ours. `embedded` is what the image file itself says."""
    packet = Packet(rdf)
    wanted = _plan(packet, tags, embedded)
    before, after = packet.values(HIERARCHICAL_SUBJECT), wanted[HIERARCHICAL_SUBJECT]
    outdated = [name for name, values in wanted.items() if Counter(packet.values(name)) != Counter(values)]
    for name in outdated:
        _set_list(Packet(rdf), name, wanted[name])
    return Changes(bool(outdated), _ours_only_in(after, before), _ours_only_in(before, after))


def _plan(packet: Packet, tags: Sequence[KeywordPath], embedded: Captions) -> dict[str, list[str]]:
    """The values that each keyword property and each record should have."""
    theirs = keywords.before_export(packet)
    own = keywords.unite([embedded, packet.captions(theirs)])
    created = [
        name
        for name in _PREFIXES
        if tags and (not theirs[name] or _local(name) in packet.values(_CREATED_RECORD))
    ]
    steps = {step for tag in tags for step in tag}
    own_words = {word.lower() for word in own.words}
    filed = {step for value in theirs[HIERARCHICAL_SUBJECT] for step in split(value, "|")}
    if HIERARCHICAL_SUBJECT in created:
        filed.update(step for path in own.hierarchy for step in path)
    # A word can be both ours and the person's. Should the record be lost, the hierarchy still shows that.
    shared: dict[str, list[KeywordPath]] = {
        SUBJECT: [tag[-1:] for tag in tags if tag[-1].lower() in own_words],
        HIERARCHICAL_SUBJECT: [(word,) for word in theirs[SUBJECT] if word in steps and word not in filed],
        TAGS_LIST: [],
    }

    lists, records = {}, {_CREATED_RECORD: [_local(name) for name in created]}
    for name in _PREFIXES:
        copies = _spell(name, [*(_own_paths(own) if name in created else ()), *shared[name]], theirs[name])
        ours = _spell(name, tags, theirs[name] + copies)
        lists[name] = theirs[name] + copies + ours
        records |= {TAGS_RECORD[name]: ours, COPIES_RECORD[name]: copies}
    for name in SEPARATORS:
        if name not in lists:  # We add nothing to these, but a photo manager may have.
            current = {*theirs[name], *_spell(name, tags)}
            lists[name] = [value for value in packet.values(name) if value in current]
    return lists | records


def _namespace(name: str) -> str:
    return name[1:].partition("}")[0]


def _local(name: str) -> str:
    return name.partition("}")[2]


def _ours_only_in(values: list[str], others: list[str]) -> tuple[str, ...]:
    return tuple(value for value in values if value.startswith(f"{ROOT}|") and value not in others)


def _own_paths(own: keywords.Keywords) -> list[KeywordPath]:
    leaves = {path[-1] for path in own.hierarchy}
    return [*((word,) for word in own.words if word not in leaves), *own.hierarchy]


def _spell(name: str, paths: Sequence[KeywordPath], present: Sequence[str] = ()) -> list[str]:
    """The paths as the property holds them, without those that are present."""
    values = dict.fromkeys(path[-1] if name == SUBJECT else SEPARATORS[name].join(path) for path in paths)
    for value in present:
        values.pop(value, None)
    return list(values)


def _set_list(packet: Packet, name: str, values: list[str]) -> None:
    """Give a property these values, leaving in place the items that it has already."""
    missing = Counter(values)
    array = None
    for description in packet.descriptions:
        description.attrib.pop(name, "")
    for element in packet.elements.get(name, ()):
        for item in items_of(element):
            if missing[text := text_of(item)]:
                missing[text] -= 1
            elif text:
                _remove(item)
        if items := items_of(element):
            array = items[0].getparent()
        else:
            _remove(element)
    if missing.total():
        array = _new_array(packet, name) if array is None else array
        for value in missing.elements():
            _append(array, f"{RDF}li").text = value


def _new_array(packet: Packet, name: str) -> Element:
    namespace = _namespace(name)
    if packet.descriptions:
        description = packet.descriptions[0]
    else:
        prefixes = {prefix: _namespace(known) for known, prefix in _PREFIXES.items()}
        description = _append(packet.rdf, f"{RDF}Description", prefixes | {ROOT: keywords.NAMESPACE})
        description.set(f"{RDF}about", "")
    declared = namespace in description.nsmap.values()
    element = _append(description, name, None if declared else {_PREFIXES.get(name, ROOT): namespace})
    return _append(element, f"{RDF}Seq" if name == TAGS_LIST else f"{RDF}Bag")


def _append(parent: Element, tag: str, namespaces: dict[str, str] | None = None) -> Element:
    """A new last child, on a line of its own."""
    indent = "\n" + " " * sum(1 for _ in parent.iterancestors())
    if len(parent):
        parent[-1].tail = f"{(parent[-1].tail or '').rstrip()}{indent} "
    else:
        parent.text = f"{indent} "
    child = etree.SubElement(parent, tag, nsmap=namespaces)
    child.tail = indent
    return child


def _remove(element: Element) -> None:
    parent, previous = element.getparent(), element.getprevious()
    assert parent is not None
    if previous is not None and not (previous.tail or "").strip():
        previous.tail = element.tail
    parent.remove(element)
