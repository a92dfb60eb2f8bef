"""The one way into a group: its lock, what commits, and who is told."""

import asyncio
from dataclasses import replace

import pytest
from sqlalchemy import text

from bot.chat.groups import run_in_group
from bot.chat.sweeps import sweep_group
from bot.delivery.inbound.workers import WORKERS
from domain.core.model.actors import Actor
from domain.core.model.events import Event
from domain.core.model.refusals import NetTooLarge
from domain.core.service.runner import committing
from domain.core.service.transaction import Reaction
from domain.payments.service import write_offs
from tests.support.desk import cents
from tests.support.operations import until

LENGTHEN_NAMES = text("UPDATE members SET name = name || '+'")


class Cause(Event):
    pass


class Effect(Event):
    pass


async def test_a_change_with_no_chat_update_still_posts_its_notice(quits, chat, ana):
    await ana.says("/add 30 pizza")

    async def forgive(ctx):
        ana, ben, _ = ctx.tx.roster
        await write_offs.forgive(ctx.tx, Actor(ana.id, "a script"), ben.id, cents(400))

    runtime = quits.bot.runtime
    async with quits.engine.connect() as connection, committing(connection):
        # As on the command line, there is no Telegram client.
        await run_in_group(replace(runtime, client=None), connection, 1, forgive)
    runtime.outbox_wakeup.notify()
    await quits.settle()
    assert "Ana lets Ben off €4.00" in chat.last.text


async def test_two_that_find_they_need_the_group_alone_each_write_once(desk):
    await desk.people(1)
    both_hold_it_shared = asyncio.Barrier(2)

    async def work(tx):
        if not tx.is_exclusive:
            await both_hold_it_shared.wait()
        await tx.run(LENGTHEN_NAMES)
        tx.require_exclusive_lock()

    await asyncio.gather(desk.run(work), desk.run(work))
    assert await desk.sql("SELECT name FROM members") == [("P++",)]


async def test_commands_that_wait_for_the_exclusive_lock_delay_nobody_and_answer_once(quits):
    *busy, other = [await quits.group(name) for name in ("Ana", "Ben", "Cleo", "Dev", "Eli")]
    assert len(busy) >= WORKERS
    async with quits.engine.begin() as reader, asyncio.timeout(20):
        for group_id, chat in enumerate(busy, 1):
            await quits.bot.runtime.runner.open(reader, group_id)
            await chat.people[0].says("/guest Gus", wait=False)
        await other.people[0].says("/add 12 wine", wait=False)
        await until(lambda: "wine" in other.last.text)
        assert await quits.sql("SELECT id FROM members WHERE name = 'Gus'") == []

    await quits.settle()
    for chat in busy:
        assert sum("Gus" in message.text for message in chat.bot_messages) == 1


async def test_a_sweep_does_not_wait_for_the_exclusive_lock(quits, chat):
    async def action(ctx):
        ctx.tx.require_exclusive_lock()

    runtime = quits.bot.runtime
    async with quits.engine.begin() as busy:
        await runtime.runner.open(busy, 1)
        assert not await sweep_group(runtime, 1, action)
    assert await sweep_group(runtime, 1, action)


@pytest.mark.parametrize(("stored", "name"), [(True, "P+"), (False, "P")])
async def test_only_a_stored_refusal_commits_and_is_announced(desk, stored, name):
    await desk.people(1)
    announced, refusal = [], NetTooLarge()
    refusal.stored = stored

    async def work(tx):
        await tx.run(LENGTHEN_NAMES)
        tx.events.append(Cause())
        raise refusal

    async def announce(tx):
        announced.extend(tx.events)

    with pytest.raises(NetTooLarge):
        async with desk.engine.connect() as connection, committing(connection):
            await desk.runner.run(connection, desk.group_id, work, announce)
    assert await desk.sql("SELECT name FROM members") == [(name,)]
    assert announced == [Cause()] * stored


async def test_reactions_run_once_for_each_event_and_in_their_order(desk):
    await desk.people(1)
    ran = []

    def reaction(event_type, name, *emitted):
        async def react(tx, event):
            ran.append(name)
            tx.events.extend(kind() for kind in emitted)

        return Reaction(event_type, react)

    async def work(tx):
        tx.events += [Cause(), Cause()]
        await tx.react()

    reactions = [reaction(Effect, "c"), reaction(Cause, "a", Effect), reaction(Cause, "b")]
    desk.runner = replace(desk.runner, reactions=reactions)
    await desk.run(work)
    assert "".join(ran) == "ababcc"
