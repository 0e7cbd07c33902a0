import pytest

from tests.engine.feeds.server import serving


@pytest.fixture
def server():
    with serving() as running:
        yield running
