import asyncio
from types import SimpleNamespace

import httpx
import pytest
from prometheus_client.parser import text_string_to_metric_families
from pydantic import SecretStr

from bot.app import running
from bot.delivery.inbound import intake
from bot.delivery.inbound.intake import Webhook
from bot.errors import CannotContinue
from bot.settings import default_settings
from bot.web import MOST_BODY_BYTES, SECRET_HEADER
from tests.database.helpers import sql
from tests.support.operations import until, webhook_settings


@pytest.fixture
def settings():
    return webhook_settings()


@pytest.fixture
async def http(quits):
    base_url = quits.settings.webhook_url.removesuffix("/telegram")
    async with httpx.AsyncClient(base_url=base_url, trust_env=False, verify=False) as client:
        yield client


async def test_the_webhook_takes_only_updates_that_carry_its_secret(quits, chat, ana, http):
    await ana.says("/add 30 pizza")
    secret, repeat = quits.world.updates.webhook.secret, quits.world.updates.last
    made_up = {**repeat, "message": {**repeat["message"], "message_id": 999}}

    async def status(secret, **body):
        headers = {} if secret is None else {SECRET_HEADER: secret}
        return (await http.post("/telegram", headers=headers, **body)).status_code

    for wrong in (None, "", secret[:-1], "sécret".encode(), b"\xff"):
        assert await status(wrong, json=made_up) == 403
    for body in (b"", b"[]", b"\xff", b"[" * 100_000):
        assert await status(secret, content=body) == 400
    assert await status(secret, content=b" " * (MOST_BODY_BYTES + 1)) == 413
    assert await status(secret, json=repeat) == 200
    assert await chat.nets("EUR") == {"Ana": 2000, "Ben": -1000, "Cleo": -1000}


def test_processes_agree_on_a_secret_that_is_their_bots_alone():
    unset = default_settings(webhook_url="https://bot.test/hook")
    assert Webhook.of(unset, "1:a") == Webhook.of(unset, "1:a") != Webhook.of(unset, "1:b")
    chosen = unset.model_copy(update={"webhook_secret": SecretStr("chosen")})
    assert Webhook.of(chosen, "1:a").secret == "chosen"


@pytest.mark.parametrize(
    ("chosen", "port"),
    [
        ({}, None),
        ({"http_port": 9000}, 9000),
        ({"webhook_url": "https://bot.test/hook"}, 8080),
        ({"webhook_url": "https://bot.test:8443/hook"}, 8443),
        ({"webhook_url": "https://bot.test:8443/hook", "http_port": 9000}, 9000),
    ],
)
def test_the_port_is_the_settings_or_else_the_webhooks(chosen, port):
    assert default_settings(**chosen).listening_port == port


async def test_a_webhook_that_telegram_cannot_reach_does_not_count_as_heard(monkeypatch):
    monkeypatch.setattr(intake, "QUIET_SECONDS", 0)
    hook, events = Webhook("https://bot.test/hook", "secret"), []
    reports = {
        "quiet": {"url": hook.url, "pending_update_count": 0},
        "failing": {"url": hook.url, "pending_update_count": 3, "last_error_date": 1},
        "mended": {"url": hook.url, "pending_update_count": 0, "last_error_date": 1},
        "removed": {},
    }

    async def get_webhook_info():
        if not reports:
            raise asyncio.CancelledError
        events.append(next(iter(reports)))
        return reports.pop(events[-1])

    async def set_webhook(*_, **__):
        events.append("set")

    bot = SimpleNamespace(get_raw_webhook_info=get_webhook_info, set_webhook=set_webhook)
    with pytest.raises(asyncio.CancelledError):
        await hook.keep_registered(bot, SimpleNamespace(mark_up=lambda: events.append("heard")))
    assert " ".join(events) == "set heard quiet heard failing mended heard removed set heard"


async def test_metrics_show_the_queues_and_name_no_chat_or_person(quits, chat, ana, http):
    jam = quits.world.faults.stall(method="sendMessage")
    await ana.says("/add 30 pizza", wait=False)
    await jam.struck.wait()
    page = (await http.get("/metrics")).text
    jam.clear()

    samples = [each for family in text_string_to_metric_families(page) for each in family.samples]
    values = {(each.name, *each.labels.values()): each.value for each in samples}
    assert values["quits_queue_waiting", "outbox"] == 1
    assert values["quits_queue_waiting", "inbox"] == 0
    assert values["quits_leading",] == 1
    assert str(abs(chat.id)) not in page
    assert str(ana.id) not in page


async def test_health_follows_the_database_and_work_resumes_with_it(postgres, quits, ana, http):
    async def is_healthy():
        return (await http.get("/healthz")).status_code == 200

    name = quits.database.parameters["dbname"]
    assert await is_healthy()
    sql(postgres, f"ALTER DATABASE {name} ALLOW_CONNECTIONS false")
    ending = "SELECT pg_terminate_backend(pid, 5000) FROM pg_stat_activity WHERE datname = '{}'"
    sql(postgres, ending.format(name))
    await ana.says("/add 30 pizza", wait=False)
    assert (await http.get("/healthz")).status_code == 503

    sql(postgres, f"ALTER DATABASE {name} ALLOW_CONNECTIONS true")
    await until(is_healthy)
    await until(lambda: "pizza" in ana.chat.last.text)


async def test_a_port_in_use_is_one_sentence(quits):
    with pytest.raises(CannotContinue, match=r"Address already in use.*QUITS_HTTP_PORT"):
        async with running(quits.settings, quits.database):
            pass
