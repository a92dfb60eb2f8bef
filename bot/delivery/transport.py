"""python-telegram-bot's requests over aiohttp, which takes a fraction of httpx's time for each."""

from functools import cache
from io import BytesIO
from urllib.parse import urlsplit
from urllib.request import getproxies, proxy_bypass

import aiohttp
import httpx
from telegram.error import NetworkError, TimedOut
from telegram.request import BaseRequest, RequestData

CONNECT_SECONDS = 5
# Telegram answers a send only once it has gone out, and does not take it back if its caller gives
# up. So to give up early is to send it twice.
SILENCE_SECONDS = 60
LONGEST_TRANSFER_SECONDS = 300
_LOOPBACK = ("127.0.0.1", "localhost", "::1")

# Those that the library would trust. Loading them blocks the loop, so it is done once.
trusted_certificates = cache(httpx.create_ssl_context)


class Transport(BaseRequest):
    def __init__(self, proxy: str | None) -> None:
        connector = aiohttp.TCPConnector(ssl=trusted_certificates(), limit=0)
        self._session = aiohttp.ClientSession(connector=connector, proxy=proxy)

    @property
    def read_timeout(self) -> float:
        return SILENCE_SECONDS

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
            sock_read=read_timeout if isinstance(read_timeout, int | float) else SILENCE_SECONDS,
        )
        form = _form(request_data) if request_data else None
        # Only the error's type is passed on: its text may hold the URL, and so the token.
        try:
            # A redirect would be followed with an empty GET, and its refusal would cost the letter.
            async with self._session.request(
                method, url, data=form, timeout=timeout, allow_redirects=False
            ) as response:
                return response.status, await response.read()
        except TimeoutError:
            raise TimedOut from None
        except aiohttp.ClientError as error:
            raise NetworkError(type(error).__name__) from None


def proxy_for(url: str) -> str | None:
    """aiohttp's own `trust_env` asks a thread on each request, and sends what ~/.netrc holds."""
    parts, proxies = urlsplit(url), getproxies()
    proxy = proxies.get(parts.scheme) or proxies.get("all")
    # A proxy cannot reach this machine's loopback.
    if not proxy or parts.hostname in _LOOPBACK or proxy_bypass(parts.netloc):
        return None
    return proxy if "://" in proxy else f"http://{proxy}"


def _form(request_data: RequestData) -> aiohttp.FormData | None:
    parameters = request_data.json_parameters
    form = aiohttp.FormData(parameters, quote_fields=False)
    for field, (name, content, mime_type) in request_data.multipart_data.items():
        # A stream is written in pieces, so that a large file does not hold up the loop.
        stream = BytesIO(content) if isinstance(content, bytes) else content
        form.add_field(field, stream, filename=name, content_type=mime_type)
    return form if parameters else None
