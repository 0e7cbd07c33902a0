"""Fetch the small MovieLens data set from GroupLens, when the user asks for it."""

import asyncio

import httpx

from cintel_engine.errors import FileError, TooLargeError
from cintel_engine.files.reading.read import read_bytes
from cintel_engine.files.reading.result import Reading
from cintel_engine.phrases import format_bytes
from cintel_engine.progress import UNWATCHED, Progress

ADDRESS = "https://files.grouplens.org/datasets/movielens/ml-latest-small.zip"
TERMS = """\
MovieLens (small) has about 100,000 ratings of 9,700 films by 600 people. Cintel can download it, about \
1 MB, from GroupLens at the University of Minnesota. In short, their terms are:

• It is for research. Commercial use needs their permission.
• Publications must cite Harper and Konstan, “The MovieLens Datasets: History and Context” (2015).
• Do not suggest that they endorse your work.
• Pass it on only under the same terms.
• It comes with no warranty.

The full terms are at files.grouplens.org/datasets/movielens/ml-latest-small-README.html."""

LARGEST_DOWNLOAD = 20_000_000
_SILENCE_SECONDS = 20
_POLL_SECONDS = 0.1


def download_movielens(address: str = ADDRESS, progress: Progress = UNWATCHED) -> Reading:
    data = asyncio.run(_cancellable(address, progress.part(0, 0.8)))
    if not data.startswith(b"PK"):
        raise FileError("The server did not send MovieLens. A network may be asking you to sign in.")
    return read_bytes("ml-latest-small.zip", data, progress=progress.part(0.8, 1))


async def _cancellable(address: str, progress: Progress) -> bytes:
    """Cancel must work while the server is silent, too."""
    task = asyncio.create_task(_download(address, progress))
    while not task.done():
        progress.check()
        await asyncio.wait([task], timeout=_POLL_SECONDS)
    return task.result()


async def _download(address: str, progress: Progress) -> bytes:
    data = bytearray()
    client = httpx.AsyncClient(
        timeout=_SILENCE_SECONDS, follow_redirects=True, headers={"Accept-Encoding": "identity"}
    )
    try:
        async with client, client.stream("GET", address) as response:
            if not response.is_success:
                raise FileError(
                    f"MovieLens could not be downloaded: the server answered {response.status_code}."
                )
            size = int(response.headers.get("Content-Length", 0))
            async for piece in response.aiter_raw():
                data += piece
                if max(size, len(data)) > LARGEST_DOWNLOAD:
                    raise TooLargeError(
                        f"The download is past the limit of {format_bytes(LARGEST_DOWNLOAD)}."
                    )
                progress.update(len(data) / size if size else None)
    except httpx.HTTPError as error:
        raise FileError("MovieLens could not be downloaded. Check the connection, and try again.") from error
    return bytes(data)
