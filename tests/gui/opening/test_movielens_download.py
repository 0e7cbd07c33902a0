import io
import threading
import zipfile
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest
from PySide6.QtWidgets import QWidget

from cintel_engine.files import movielens
from cintel_gui.opening.importer import Importer


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.asked.set()
        if self.server.answer is None:
            self.server.released.wait()
            return
        status, body = self.server.answer
        self.send_response(status)
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *_):
        pass


@pytest.fixture
def server(monkeypatch):
    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        server.asked, server.released, server.answer = threading.Event(), threading.Event(), None
        monkeypatch.setenv("no_proxy", "*")
        monkeypatch.setattr(movielens, "ADDRESS", f"http://127.0.0.1:{server.server_port}/ml.zip")
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        yield server
        server.released.set()
        server.shutdown()


@pytest.fixture
def download(qtbot, jobs, user, server):
    window, readings = QWidget(), []
    qtbot.addWidget(window)

    def start(answer="Agree and Download"):
        user.answers.append(answer)
        Importer(window, jobs).download_movielens(readings.append)
        return readings

    return start


def test_downloads_after_showing_the_terms(server, download, user, settle):
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w") as archive:
        archive.writestr("ml/ratings.csv", "userId,movieId,rating\n1,7,4\n")
        archive.writestr("ml/movies.csv", "movieId,title\n7,Made Up (2026)\n")
    server.answer = 200, data.getvalue()
    readings = download()
    settle()
    assert "Commercial use" in user.told[0]
    assert readings[0].table.to_dict() == {"1": {"Made Up (2026)": 4}}


def test_nothing_is_requested_without_agreement(server, download, settle):
    download(None)
    settle()
    assert not server.asked.is_set()


@pytest.mark.parametrize(
    ("answer", "cause"), [((404, b""), "404"), ((200, b"<html>"), "sign in"), ((200, b"PK" * 99), "limit")]
)
def test_failures_are_explained(server, download, user, settle, monkeypatch, answer, cause):
    monkeypatch.setattr(movielens, "LARGEST_DOWNLOAD", 100)
    server.answer = answer
    readings = download()
    settle()
    assert cause in user.told[-1] and not readings


def test_cancel_ends_the_job_while_the_server_is_silent(server, download, jobs, qtbot, settle, monkeypatch):
    monkeypatch.setattr(movielens, "_SILENCE_SECONDS", None)
    readings = download()
    qtbot.waitUntil(server.asked.is_set, timeout=30_000)
    jobs.cancel(jobs.shown[0].key)
    settle()
    assert not readings
