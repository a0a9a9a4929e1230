import json
import subprocess
import sys
from pathlib import Path

import pytest
from hypothesis import settings

settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=100)
settings.load_profile("seeded")

ROOT = Path(__file__).resolve().parent.parent


@pytest.fixture(autouse=True)
def private_state(tmp_path_factory, monkeypatch):
    """No test touches the user's caches or database."""
    folder = tmp_path_factory.mktemp("state")
    monkeypatch.setenv("TAGGER_CACHE_DIR", str(folder / "cache"))
    monkeypatch.setenv("TAGGER_DB", str(folder / "tags.db"))


@pytest.fixture(scope="session")
def shared():
    folder = ROOT.parent / "shared"
    if not folder.is_dir():
        pytest.skip("../shared, with the evaluation sets and real files, is absent")
    return folder


class Finished(subprocess.CompletedProcess):
    @property
    def lines(self):
        """What `--format jsonl` printed."""
        return [json.loads(line) for line in self.stdout.split("\n") if line]


@pytest.fixture
def cli(tmp_path):
    """Run the command in `tmp_path` as a user would, and check its exit status."""

    def run(*args, status=0, **options):
        command = [sys.executable, "-m", "tagger", *map(str, args)]
        options = {"cwd": tmp_path, "timeout": 120, "encoding": "utf-8"} | options
        done = subprocess.run(command, capture_output=True, **options)
        assert "Traceback" not in done.stderr
        assert done.returncode == status, done.stderr
        return Finished(command, done.returncode, done.stdout, done.stderr)

    return run
