import pytest

from cintel_engine.files.reading.options import ReadOptions
from cintel_engine.files.reading.read import read_table


@pytest.fixture
def read(tmp_path):
    """Save text or bytes as a file, and read it with these options."""

    def save_and_read(content, name="table.csv", **options):
        (tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
        return read_table(tmp_path / name, ReadOptions(**options))

    return save_and_read
