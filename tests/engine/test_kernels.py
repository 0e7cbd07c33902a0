import importlib
import threading
import time

import pytest

from cintel_engine.errors import Cancelled
from cintel_engine.kernels import compiling_elsewhere
from cintel_engine.similarity.walk import score_rows
from cintel_engine.warm_up import warm_up

SOURCE = """
from cintel_engine.kernels import kernel

@kernel
def double(value):
    return 2 * value
"""


@pytest.fixture
def double(tmp_path, monkeypatch):
    """A kernel that no cache has seen."""
    (tmp_path / f"{tmp_path.name}.py").write_text(SOURCE)
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.setenv("PYTHONPATH", str(tmp_path))
    return importlib.import_module(tmp_path.name).double


def test_a_second_process_compiles_and_this_one_only_loads(double):
    with compiling_elsewhere():
        assert double(21) == 42
    assert sum(double.dispatcher.stats.cache_hits.values()) == 1


def test_if_the_second_process_fails_this_one_compiles(double, monkeypatch):
    monkeypatch.delenv("PYTHONPATH")
    with compiling_elsewhere():
        assert double(21) == 42
    assert not double.dispatcher.stats.cache_hits


def test_the_warm_up_runs_the_similarity_kernel():
    warm_up()
    assert score_rows.dispatcher.signatures


def test_leaving_cancels_a_job_that_waits_for_the_compiler(double):
    raised = []

    def job():
        with pytest.raises(Cancelled) as stop:
            double(21)
        raised.append(stop.type)

    thread = threading.Thread(target=job)
    with compiling_elsewhere():
        thread.start()
        while thread.is_alive() and not double.dispatcher.stats.cache_misses:
            time.sleep(0.01)
        time.sleep(0.05)
    thread.join()
    assert raised == [Cancelled]
