"""python-telegram-bot's requests over aiohttp, which takes a fraction of httpx's time for each."""

from functools import cache

import aiohttp
import httpx
from telegram.error import NetworkError, TimedOut
from telegram.request import BaseRequest, RequestData

SILENCE_SECONDS = 5
LONGEST_TRANSFER_SECONDS = 300

# Those that the library would trust. Loading them blocks the loop, so it is done once.
trusted_certificates = cache(httpx.create_ssl_context)


class Transport(BaseRequest):
    def __init__(self, *, through_proxy: bool) -> None:
        connector = aiohttp.TCPConnector(ssl=trusted_certificates())
        self._session = aiohttp.ClientSession(connector=connector, trust_env=through_proxy)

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
            connect=SILENCE_SECONDS,
            sock_read=read_timeout if isinstance(read_timeout, int | float) else SILENCE_SECONDS,
        )
        form = _form(request_data) if request_data else None
        # Only the error's type is passed on: its text may hold the URL, and so the token.
        try:
            async with self._session.request(method, url, data=form, timeout=timeout) as response:
                return response.status, await response.read()
        except TimeoutError:
            raise TimedOut from None
        except aiohttp.ClientError as error:
            raise NetworkError(type(error).__name__) from None


def _form(request_data: RequestData) -> aiohttp.FormData | None:
    form = aiohttp.FormData(request_data.json_parameters, quote_fields=False)
    for field, (name, content, mime_type) in request_data.multipart_data.items():
        form.add_field(field, content, filename=name, content_type=mime_type)
    return form if request_data.json_parameters else None
