"""The progress bar of `tagger annotate`, and messages that do not tear it."""

import sys
from collections.abc import Sequence
from contextlib import nullcontext
from pathlib import Path

from tagger.batch.plan import Input
from tagger.cli.output import Format, say
from tagger.readers.walk import Found

_BLOCK_BYTES = 1 << 20


class Progress:
    """Shown on a terminal, unless results are streaming to it."""

    def __init__(self, inputs: Sequence[Input], format: Format) -> None:
        self._bar = None
        if sys.stderr.isatty() and (format is Format.TABLE or not sys.stdout.isatty()):
            total = sum(
                _rows(each) if isinstance(each, Found) and each.kind == "rows" else 1 for each in inputs
            )
            if total != 1:
                from tqdm import tqdm

                # No monitor thread, since workers may be forked.
                tqdm.monitor_interval = 0
                self._bar = tqdm(total=total or None, unit=" items", leave=False, miniters=1, smoothing=0.05)

    def advance(self, done: int) -> None:
        if self._bar is not None:
            self._bar.update(done)

    def say(self, message: str) -> None:
        with nullcontext() if self._bar is None else self._bar.external_write_mode(sys.stderr):
            say(message)

    def close(self) -> None:
        if self._bar is not None:
            self._bar.close()


def _rows(found: Found) -> int:
    """An estimate, from the file's lines."""
    try:
        with Path(found.path).open("rb") as file:
            return sum(block.count(b"\n") for block in iter(lambda: file.read(_BLOCK_BYTES), b""))
    except OSError:  # Reading will say so.
        return 0
