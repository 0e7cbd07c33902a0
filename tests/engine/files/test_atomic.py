import os
import stat

import pytest

from cintel_engine.errors import Cancelled, FileError
from cintel_engine.files.atomic import atomic_write

posix_only = pytest.mark.skipif(os.name != "posix", reason="Needs POSIX files")


@pytest.fixture
def old(tmp_path):
    path = tmp_path / "old.csv"
    path.write_bytes(b"old")
    return path


def save(path):
    with atomic_write(path) as file:
        file.write(b"new")


def test_the_old_file_stays_until_the_new_one_is_whole(old):
    with atomic_write(old) as file:
        file.write(b"new")
        file.flush()
        assert old.read_bytes() == b"old"
    assert old.read_bytes() == b"new"
    assert list(old.parent.iterdir()) == [old]


def test_an_interrupted_write_leaves_no_trace(old):
    with pytest.raises(Cancelled), atomic_write(old) as file:
        file.write(b"new")
        raise Cancelled
    assert old.read_bytes() == b"old"
    assert list(old.parent.iterdir()) == [old]


@posix_only
def test_permissions_and_links_survive(old):
    old.chmod(0o640)
    link = old.with_name("link.csv")
    link.symlink_to(old)
    save(link)
    assert link.is_symlink()
    assert old.read_bytes() == b"new"
    assert stat.S_IMODE(old.stat().st_mode) == 0o640


@posix_only
def test_a_pipe_is_not_replaced(tmp_path):
    os.mkfifo(tmp_path / "pipe.csv")
    with pytest.raises(FileError, match="not an ordinary file"):
        save(tmp_path / "pipe.csv")
    assert (tmp_path / "pipe.csv").is_fifo()


def test_a_read_only_file_is_not_replaced(old, monkeypatch):
    monkeypatch.setattr(os, "access", lambda *_: False)  # The superuser may write to any file.
    with pytest.raises(FileError, match="read-only"):
        save(old)
    assert old.read_bytes() == b"old"


def test_a_missing_folder_is_named_as_the_cause(tmp_path):
    with pytest.raises(FileError, match="folder does not exist"):
        save(tmp_path / "absent" / "new.csv")


@posix_only
def test_the_longest_name_can_be_saved(tmp_path):
    path = tmp_path / ("映" * 83 + ".csv")
    save(path)
    assert path.read_bytes() == b"new"


def test_only_a_dead_process_has_its_draft_removed(old):
    dead, alive = (old.with_name(f".old.csv.{pid}.0a.cintel-part") for pid in (2**31 - 1, os.getpid()))
    dead.touch()
    alive.touch()
    save(old)
    assert set(old.parent.iterdir()) == {old, alive}
