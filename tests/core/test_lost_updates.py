"""Two transactions read a row, and each then changes another part of it."""

import asyncio
from dataclasses import replace
from fractions import Fraction

from domain.core.model.members import Standing
from domain.people.model.settings import Option, Preferences
from domain.people.service import members, settings
from tests.support.desk import EUR


async def after_all_have_read(desk, *use_cases):
    have_read = asyncio.Barrier(len(use_cases))

    async def run(use_case):
        async with desk.tx() as tx:
            await have_read.wait()
            await use_case(tx)

    await asyncio.gather(*map(run, use_cases))


async def test_settings_changed_at_once_all_stay(desk):
    await desk.people(1)
    chosen = {"currency": EUR, "timezone": "Asia/Tokyo", "language": "es", "quiet_hours": False}

    def setting(name):
        return lambda tx: settings.change_settings(tx, replace(tx.group, **{name: chosen[name]}))

    await after_all_have_read(desk, *map(setting, chosen))
    async with desk.tx() as tx:
        assert {name: getattr(tx.group, name) for name in chosen} == chosen


async def test_a_new_name_a_weight_and_leaving_at_once_all_stay(desk):
    [ana] = await desk.people(1)
    await after_all_have_read(
        desk,
        lambda tx: members.recognise(tx, 1, "Anna", "anna"),
        lambda tx: members.set_weight(tx, tx.roster[ana], Fraction(2)),
        lambda tx: members.leave(tx, tx.roster[ana]),
    )
    async with desk.tx() as tx:
        member = tx.roster[ana]
    assert (member.name, member.weight, member.standing) == ("Anna", 2, Standing.LEFT)


async def test_muting_and_autoconfirm_at_once_both_stay(desk):
    [ana] = await desk.people(1)
    await after_all_have_read(
        desk,
        lambda tx: settings.set_preference(tx, desk.actor(ana), ana, Option.MUTE),
        lambda tx: settings.set_preference(tx, desk.actor(ana), ana, Option.AUTOCONFIRM),
    )
    assert await desk.run(settings.preferences_of, ana) == Preferences(autoconfirm=True, muted=True)
