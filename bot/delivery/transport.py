"""python-telegram-bot's requests over aiohttp, which takes a fraction of httpx's time for each."""

from functools import cache
from io import BytesIO
from typing import Any
from urllib.parse import urlsplit
from urllib.request import getproxies, proxy_bypass

import aiohttp
import httpx
from aiohttp_socks import ProxyConnectionError, ProxyConnector, ProxyError, ProxyTimeoutError
from telegram.error import NetworkError, TimedOut
from telegram.request import BaseRequest, RequestData
from yarl import URL

from bot.errors import CannotContinue

CONNECT_SECONDS = 5
# Telegram completes a send even if its caller times out, so a short timeout would repeat it.
READ_SECONDS = 60
LONGEST_TRANSFER_SECONDS = 300
_LOOPBACK = ("127.0.0.1", "localhost", "::1")
# The proxy always resolves host names, so socks5h and socks4a need no special handling.
_SOCKS = {
    **dict.fromkeys(("socks", "socks5", "socks5h"), "socks5"),
    **dict.fromkeys(("socks4", "socks4a"), "socks4"),
}
_SOCKS_PORT = 1080
_URL_ENCODED = "application/x-www-form-urlencoded"
_CONNECTION_ERRORS = (
    aiohttp.ClientError, ProxyError, ProxyConnectionError, ProxyTimeoutError, EOFError, OSError,
)  # fmt: skip

# The certificates that python-telegram-bot trusts. Cached, since loading them blocks the loop.
trusted_certificates = cache(httpx.create_ssl_context)


class Transport(BaseRequest):
    def __init__(self, base_url: str) -> None:
        self._session = session_for(base_url)

    @property
    def read_timeout(self) -> float:
        return READ_SECONDS

    async def initialize(self) -> None:
        """The session connects when it is first used."""

    async def shutdown(self) -> None:
        await self._session.close()

    async def do_request(
        self,
        url: str,
        method: str,
        request_data: RequestData | None = None,
        read_timeout: object = None,
        write_timeout: object = None,
        connect_timeout: object = None,
        pool_timeout: object = None,
    ) -> tuple[int, bytes]:
        timeout = aiohttp.ClientTimeout(
            total=LONGEST_TRANSFER_SECONDS,
            connect=CONNECT_SECONDS,
            sock_read=read_timeout if isinstance(read_timeout, int | float) else READ_SECONDS,
        )
        form = _form(request_data) if request_data else None
        # Only the error's type is passed on: its text may hold the URL, and so the token.
        try:
            # A redirect would become an empty GET, whose refusal would drop the message.
            async with self._session.request(
                method, url, data=form, timeout=timeout, allow_redirects=False
            ) as response:
                return response.status, await response.read()
        except TimeoutError:
            raise TimedOut from None
        except _CONNECTION_ERRORS as error:
            raise NetworkError(type(error).__name__) from None


def session_for(url: str) -> aiohttp.ClientSession:
    """A session that uses the proxy, if the environment names one for this URL."""
    options: dict[str, Any] = {"ssl": trusted_certificates(), "limit": 0}
    proxy = proxy_for(url)
    try:
        address = URL(proxy or "")
        if not proxy or address.scheme in ("http", "https"):
            return aiohttp.ClientSession(connector=aiohttp.TCPConnector(**options), proxy=proxy)
        socks = address.with_scheme(_SOCKS[address.scheme]).with_port(address.port or _SOCKS_PORT)
        connector = ProxyConnector.from_url(str(socks), rdns=True, **options)
    except (KeyError, ValueError):
        # It is not quoted, since it may hold a password.
        raise CannotContinue(
            "The proxy in HTTPS_PROXY, HTTP_PROXY or ALL_PROXY cannot be used. "
            "Write it like http://host:3128 or socks5://host:1080."
        ) from None
    return aiohttp.ClientSession(connector=connector)


def proxy_for(url: str) -> str | None:
    """aiohttp's own `trust_env` uses a thread for each request, and sends what ~/.netrc holds."""
    parts, proxies = urlsplit(url), getproxies()
    proxy = proxies.get(parts.scheme) or proxies.get("all")
    # A proxy cannot reach this machine's loopback.
    if not proxy or is_loopback(url) or proxy_bypass(parts.netloc):
        return None
    return proxy if "://" in proxy else f"http://{proxy}"


def is_loopback(url: str) -> bool:
    return urlsplit(url).hostname in _LOOPBACK


def _form(request_data: RequestData) -> aiohttp.FormData | aiohttp.BytesPayload:
    parameters = request_data.json_parameters
    if not request_data.contains_files:
        # yarl quotes in C. FormData takes five times as long.
        query = URL.build(query=parameters).raw_query_string
        return aiohttp.BytesPayload(query.encode(), content_type=_URL_ENCODED)
    form = aiohttp.FormData(parameters, quote_fields=False)
    for field, (name, content, mime_type) in request_data.multipart_data.items():
        # A stream is written in pieces, so that a large file does not hold up the loop.
        stream = BytesIO(content) if isinstance(content, bytes) else content
        form.add_field(field, stream, filename=name, content_type=mime_type)
    return form
