"""What runs inside a process of `Workers`. It imports little, so that it starts quickly."""

import signal
from collections.abc import Callable
from contextlib import suppress
from multiprocessing.connection import Connection
from typing import Any

from cintel_engine.feeds.model import FeedError


def serve(connection: "Connection[Any, Any]", function: Callable[..., object]) -> None:
    """Answer each set of arguments with the function's result or its `FeedError`, until the parent leaves."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    with suppress(EOFError, OSError):
        while True:
            arguments = connection.recv()
            try:
                answer = function(*arguments)
            except FeedError as error:
                answer = error
            except Exception as error:  # feedparser raises many things on broken input.
                answer = FeedError(f"This feed is damaged and cannot be read ({type(error).__name__}).")
            connection.send(answer)
