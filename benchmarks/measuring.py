"""Timing whole processes, and printing a ratio beside its target."""

import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

ROOT = Path(__file__).resolve().parent.parent
TAGGER = [sys.executable, "-m", "tagger"]


class Cost(NamedTuple):
    seconds: float
    #: Of the largest process.
    megabytes: float


class Scratch:
    """A folder for the output and caches of the commands that are measured."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder

    def measure(self, *command: object, output: str = "output", cache: str = "cache") -> Cost:
        environment = os.environ | {"TAGGER_CACHE_DIR": str(self.folder / cache)}
        with (self.folder / output).open("w") as stdout, tempfile.TemporaryFile("w+") as stderr:
            start = time.perf_counter()
            process = subprocess.Popen(list(map(str, command)), stdout=stdout, stderr=stderr, env=environment)
            _, status, usage = os.wait4(process.pid, 0)
            seconds = time.perf_counter() - start
            if status:
                stderr.seek(0)
                sys.exit(f"{command} failed:\n{stderr.read()}")
        return Cost(seconds, usage.ru_maxrss * 1024 / 1e6)


@contextmanager
def reviewing(database: Path) -> Iterator[tuple[str, int]]:
    """The address and the process of a server."""
    command = [*TAGGER, "review", "--no-browser", "--db", str(database)]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True) as server:
        assert server.stdout
        try:
            yield server.stdout.readline().strip(), server.pid
        finally:
            server.kill()


def report(what: str, figures: str, ratio: float = 0, at_least: float = 0, at_most: float = 0) -> None:
    line = f"{what:<48}{figures:>22}" + f"{ratio:9.2f}×" * bool(ratio)
    if at_least or at_most:
        met = ratio >= at_least if at_least else ratio <= at_most
        line += f"  target {'≥' if at_least else '≤'} {at_least or at_most}×  {'met' if met else 'MISSED'}"
    print(line, flush=True)
