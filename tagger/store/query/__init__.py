"""Reading a tag database: the query language, and the items that it finds."""

from tagger.store.query.loading import find_item, load_items, paths_of
from tagger.store.query.matching import matching_ids, search

__all__ = ["find_item", "load_items", "matching_ids", "paths_of", "search"]
