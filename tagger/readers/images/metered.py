"""A file that gives out no more than the metadata limit, whatever lengths its headers claim."""

import os
import zlib
from typing import IO

from tagger import limits
from tagger.readers.images.captions import too_large

# Charged for the smallest read, so that endless tiny blocks also end quickly.
_LEAST_CHARGE = 64


class MeteredFile:
    def __init__(self, raw: IO[bytes]) -> None:
        #: For what is not metadata.
        self.raw = raw
        self.size = raw.seek(0, os.SEEK_END)
        self._allowance = limits.METADATA_BYTES
        raw.seek(0)

    def charge(self, size: int) -> None:
        self._allowance -= size if size > _LEAST_CHARGE else _LEAST_CHARGE
        if self._allowance < 0:
            raise too_large()

    def read(self, size: int) -> bytes:
        self.charge(size)
        return self.raw.read(size)

    def exactly(self, size: int) -> bytes:
        if size > self.size or len(data := self.read(size)) < size:
            raise EOFError
        return data

    def inflate(self, data: bytes) -> bytes:
        inflated = zlib.decompressobj().decompress(data, self._allowance + 1)
        self.charge(len(inflated))
        return inflated

    def seek(self, position: int) -> None:
        if position > self.size:
            raise EOFError
        self.raw.seek(position)

    def tell(self) -> int:
        return self.raw.tell()
