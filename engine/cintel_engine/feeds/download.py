"""Polite HTTP with a bound on everything that a server controls: time, size and redirects."""

import asyncio
import socket
import ssl
import time
import zlib
from collections import defaultdict
from collections.abc import AsyncIterator, Mapping
from contextlib import asynccontextmanager
from dataclasses import dataclass
from email.utils import mktime_tz, parsedate_tz
from functools import cached_property

import httpx

from cintel_engine.feeds.addresses import NOT_AN_ADDRESS, host_of
from cintel_engine.feeds.limits import Limits
from cintel_engine.feeds.model import FeedError

_HEADERS = {
    "User-Agent": "Cintel (desktop feed reader)",
    "Accept": "application/atom+xml, application/rss+xml, application/feed+json, */*;q=0.5",
    "Accept-Encoding": "gzip",
}
_BUSY = (429, 503)
_LONGEST_RETRY_AFTER = 24 * 3600
_STATUS_CAUSES = {
    401: "The server asks for a login",
    403: "The server refuses access",
    404: "There is nothing at this address",
    410: "This feed has been taken down",
    429: "The server has had too many requests",
    503: "The server is unavailable for now",
}
_NETWORK_CAUSES = (
    (socket.gaierror, "The server's name cannot be found. Check the address and your connection."),
    (ssl.SSLCertVerificationError, "The server's security certificate cannot be trusted."),
    (ssl.SSLError, "A secure connection to the server cannot be made."),
    (httpx.ProxyError, "The proxy server refuses the connection."),
    (httpx.ConnectError, "The server cannot be reached or refuses the connection."),
    (zlib.error, "The server's compressed answer is damaged."),
    (httpx.HTTPError, "The server broke off, or its answer is not valid HTTP."),
)


class BusyError(FeedError):
    def __init__(self, cause: str, seconds: float) -> None:
        until = time.time() + seconds
        super().__init__(f"{cause} It asks to wait until {time.strftime('%H:%M', time.localtime(until))}.")
        self.seconds, self.until = seconds, until


@dataclass(frozen=True)
class Download:
    response: httpx.Response
    body: bytes

    def validator(self, header: str) -> str:
        """An ETag or date that can be sent back."""
        value: str = self.response.headers.get(header, "")
        return value if value.isascii() else ""


class _Host:
    """Lets a few requests in at once: one more for each good answer, half as many once the host is busy."""

    def __init__(self, limits: Limits) -> None:
        self._allowed, self._most, self._running = limits.first_per_host, limits.most_per_host, 0
        self._changed = asyncio.Event()

    @asynccontextmanager
    async def turn(self) -> AsyncIterator[None]:
        while self._running >= self._allowed:
            self._changed.clear()
            await self._changed.wait()
        self._running += 1
        try:
            yield
        finally:
            self._running -= 1
            self._changed.set()

    def answered(self, status: int) -> None:
        if status in _BUSY:
            self._most = self._allowed = max(self._allowed // 2, 1)
        elif status < 400:
            self._allowed = min(self._allowed + 1, self._most)


class Downloader:
    def __init__(self, limits: Limits) -> None:
        self._limits = limits
        self._hosts: defaultdict[str, _Host] = defaultdict(lambda: _Host(limits))

    @cached_property
    def _client(self) -> httpx.AsyncClient:
        # A host is seldom asked twice, and httpx's search of idle connections grows with their square.
        pool = httpx.Limits(max_connections=None, max_keepalive_connections=0)
        return httpx.AsyncClient(headers=_HEADERS, timeout=None, limits=pool)

    async def get(self, address: str, headers: Mapping[str, str]) -> Download:
        """A success or a 304. Raises `FeedError` with the cause otherwise."""
        try:
            return await self._follow(address, headers)
        except BusyError as busy:
            if busy.seconds > self._limits.longest_wait:
                raise
            await asyncio.sleep(busy.seconds)
        return await self._follow(address, headers)

    async def _follow(self, address: str, headers: Mapping[str, str]) -> Download:
        """Redirects are followed here because httpx would read each one's body, however long."""
        if not host_of(address):
            raise FeedError(NOT_AN_ADDRESS)
        seconds_left = self._limits.seconds
        for _ in range(self._limits.redirects + 1):
            host = self._hosts[host_of(address)]
            async with host.turn():
                started = time.monotonic()
                download = await self._request(address, headers, seconds_left)
                seconds_left -= time.monotonic() - started
                host.answered(download.response.status_code)
            if download.response.next_request is None:
                _require_success(download.response)
                return download
            address = str(download.response.next_request.url)
            if not host_of(address):
                raise FeedError("The server redirects to something other than an http or https address.")
        raise FeedError(f"The server redirects in a loop, or more than {self._limits.redirects} times.")

    async def _request(self, address: str, headers: Mapping[str, str], seconds: float) -> Download:
        late = "did not answer"
        try:
            async with (
                asyncio.timeout(seconds),
                self._client.stream("GET", address, headers=headers) as reply,
            ):
                late = "is too slow: it did not finish"
                return Download(reply, await self._body(reply) if reply.is_success else b"")
        except TimeoutError:
            raise FeedError(f"The server {late} within {self._limits.seconds:g} seconds.") from None
        except (httpx.HTTPError, ssl.SSLError, zlib.error) as error:
            raise FeedError(_network_cause(error)) from None
        except (httpx.InvalidURL, ValueError, OverflowError, ExceptionGroup):
            raise FeedError("This address, or the one that it redirects to, is not valid.") from None

    async def _body(self, response: httpx.Response) -> bytes:
        """Inflated here because httpx would inflate a whole chunk, however large it becomes."""
        packed = response.headers.get("content-encoding", "").lower() in ("gzip", "x-gzip", "deflate")
        inflater = zlib.decompressobj(zlib.MAX_WBITS | 32)
        body, received = bytearray(), 0
        async for chunk in response.aiter_raw():
            received += len(chunk)
            body += inflater.decompress(chunk, self._limits.size + 1 - len(body)) if packed else chunk
            self._limits.require_size(max(len(body), received))
        if packed and received and not inflater.eof:
            raise zlib.error
        return bytes(body)

    async def close(self) -> None:
        if "_client" in vars(self):
            await self._client.aclose()


def _require_success(response: httpx.Response) -> None:
    status = response.status_code
    if response.is_success or status == httpx.codes.NOT_MODIFIED:
        return
    cause = f"{_STATUS_CAUSES.get(status, 'The server reports an error')} (HTTP {status})."
    seconds = _seconds_to_wait(response.headers.get("retry-after", "")) if status in _BUSY else None
    raise FeedError(cause) if seconds is None else BusyError(cause, seconds)


def _seconds_to_wait(retry_after: str) -> float | None:
    try:
        date = parsedate_tz(retry_after)
        seconds = mktime_tz(date) - time.time() if date else int(retry_after)
    except (ValueError, OverflowError):
        return None
    return min(max(seconds, 0), _LONGEST_RETRY_AFTER)


def _network_cause(error: BaseException) -> str:
    chain = [error]
    while (earlier := chain[-1].__cause__ or chain[-1].__context__) and earlier not in chain:
        chain.append(earlier)
    # The two "want" errors are how a healthy secure connection waits for data.
    chain = [link for link in chain if not isinstance(link, ssl.SSLWantReadError | ssl.SSLWantWriteError)]
    causes = (cause for kind, cause in _NETWORK_CAUSES if any(isinstance(link, kind) for link in chain))
    return next(causes, _NETWORK_CAUSES[-1][1])
