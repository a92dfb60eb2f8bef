"""The parameters of a Bot API call, from its query or its form, and its errors."""

import json
from dataclasses import dataclass
from typing import Any, Self

from aiohttp import BodyPartReader, web

Json = dict[str, Any]
# Above the largest upload, so that the refusal of one can name its limit.
MAX_REQUEST_BYTES = 100 * 2**20


class ApiError(Exception):
    def __init__(self, status: int, description: str, **parameters: int) -> None:
        super().__init__(description)
        self.status = status
        self.body: Json = {"ok": False, "error_code": status, "description": description}
        if parameters:
            self.body["parameters"] = parameters


def bad_request(reason: str, **parameters: int) -> ApiError:
    return ApiError(400, f"Bad Request: {reason}", **parameters)


def forbidden(reason: str) -> ApiError:
    return ApiError(403, f"Forbidden: {reason}")


@dataclass(frozen=True)
class Upload:
    name: str
    content: bytes


@dataclass(frozen=True)
class Params:
    values: Json

    @classmethod
    async def read(cls, request: web.Request) -> Self:
        values: Json = dict(request.query)
        if request.content_type == "multipart/form-data":
            async for part in await request.multipart():
                if isinstance(part, BodyPartReader) and part.name:
                    content = bytes(await part.read())
                    name = part.filename
                    values[part.name] = Upload(name, content) if name else content.decode()
        else:
            values.update(await request.post())
        return cls(values)

    def text(self, name: str) -> str:
        return str(self.values.get(name, ""))

    def flag(self, name: str) -> bool:
        return self.text(name).lower() in ("true", "1")

    def number(self, name: str) -> int | None:
        try:
            return int(self.text(name))
        except ValueError:
            return None

    def structure(self, name: str) -> Any:
        value = self.values.get(name)
        try:
            return json.loads(value) if isinstance(value, str) else value
        except ValueError:
            raise bad_request(f"can't parse {name} JSON object") from None
