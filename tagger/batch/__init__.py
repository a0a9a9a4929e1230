"""The batch run: read what has changed, score it in workers, and store it."""

from tagger.batch.run import Run, as_is
from tagger.batch.summary import Summary

__all__ = ["Run", "Summary", "as_is"]
