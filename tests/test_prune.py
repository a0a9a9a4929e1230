import shutil

import pytest

from tests.library import Library, check_integrity


@pytest.fixture
def library(tmp_path, monkeypatch):
    library = Library(tmp_path)
    monkeypatch.setenv("TAGGER_DB", str(library.database))
    for name in ("a.txt", "b.txt", "disk/c.txt", "disk/2024/d.txt"):
        library.write(name, f"joy in {name}")
    library.annotate()
    return library


def test_prune_shows_first_and_forgets_when_told(cli, library):
    library.judge("a.txt", add=["cat"])
    (library.folder / "a.txt").unlink()
    shown = cli("prune", input="")
    assert "a.txt" in shown.stdout
    assert "1 label that you added or rejected" in shown.stderr
    cli("prune", "--yes", "--dry-run")
    assert "a.txt" in library.stored()
    assert cli("prune", "--yes", "--format", "jsonl").lines == [
        {"path": str(library.folder / "a.txt"), "items": 1, "manual": 1}
    ]
    assert set(library.stored()) == {"b.txt", "disk/c.txt", "disk/2024/d.txt"}
    check_integrity(library.database)


@pytest.mark.parametrize("mount_point_stays", [False, True])
def test_a_vanished_folder_needs_force(cli, library, mount_point_stays):
    shutil.rmtree(library.folder / "disk")
    if mount_point_stays:
        (library.folder / "disk").mkdir()
    assert f"{library.folder / 'disk'}: the whole folder" in cli("prune", "--yes", status=1).stderr
    assert len(library.stored()) == 4
    cli("prune", "--yes", "--force")
    assert set(library.stored()) == {"a.txt", "b.txt"}


def test_prune_keeps_to_the_paths_named(cli, library):
    for name in ("a.txt", "disk/c.txt"):
        (library.folder / name).unlink()
    cli("prune", "files/disk", "--yes")
    assert set(library.stored()) == {"a.txt", "b.txt", "disk/2024/d.txt"}
