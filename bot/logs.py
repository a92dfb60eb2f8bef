"""Structured logs on standard error, with secrets blanked wherever they turn up."""

import logging
import sys
import traceback
from collections.abc import Iterable
from urllib.parse import quote

import psycopg
import structlog
from structlog.typing import EventDict, ExcInfo, Processor, WrappedLogger


def configure_logs(secrets: Iterable[str]) -> None:
    spellings = {form for secret in secrets for form in (secret, quote(secret, safe=""))}
    render: Processor = (
        structlog.dev.ConsoleRenderer(exception_formatter=structlog.dev.plain_traceback)
        if sys.stderr.isatty()
        else structlog.processors.JSONRenderer()
    )

    def render_without_secrets(logger: WrappedLogger, method: str, event: EventDict) -> str:
        line = str(render(logger, method, event))
        for spelling in spellings:
            line = line.replace(spelling, "[secret]")
        return line

    handler = logging.StreamHandler()
    handler.setFormatter(
        structlog.stdlib.ProcessorFormatter(
            processors=[
                structlog.stdlib.add_log_level,
                structlog.processors.TimeStamper(fmt="iso"),
                structlog.processors.ExceptionRenderer(_without_messages),
                structlog.stdlib.ProcessorFormatter.remove_processors_meta,
                render_without_secrets,
            ]
        )
    )
    # Libraries stay at WARNING: httpx logs each URL, and so the token, at INFO.
    logging.basicConfig(handlers=[handler], level=logging.WARNING, force=True)
    logging.getLogger("bot").setLevel(logging.INFO)
    # This logger quotes any response that it cannot parse.
    logging.getLogger("telegram.request").setLevel(logging.CRITICAL)
    logging.captureWarnings(True)
    structlog.configure(
        processors=[structlog.stdlib.ProcessorFormatter.wrap_for_formatter],
        logger_factory=structlog.stdlib.LoggerFactory(),
    )


def _without_messages(exc_info: ExcInfo) -> str:
    """Tracebacks with only the exceptions' types, since a message may quote what people wrote."""
    chain: list[BaseException] = []
    error: BaseException | None = exc_info[1]
    while error is not None and error not in chain:
        chain.append(error)
        error = error.__cause__ or (None if error.__suppress_context__ else error.__context__)
    return "\n".join(
        "".join(traceback.format_tb(link.__traceback__)) + _kind_of(link) for link in chain[::-1]
    )


def _kind_of(error: BaseException) -> str:
    guard = error.diag.constraint_name if isinstance(error, psycopg.Error) else None
    return type(error).__name__ + (f" ({guard})" if guard else "")
