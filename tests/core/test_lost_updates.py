"""Two transactions read a row, and each then changes another part of it."""

import asyncio
from dataclasses import replace
from fractions import Fraction

from domain.core.model.members import Standing
from domain.people.model.preferences import Preferences
from domain.people.service import members, preferences, settings
from tests.support.desk import EUR


async def after_all_have_read(desk, *use_cases):
    have_read = asyncio.Barrier(len(use_cases))

    async def run(use_case):
        async with desk.work() as work:
            await have_read.wait()
            await use_case(work)

    await asyncio.gather(*map(run, use_cases))


async def test_settings_changed_at_once_all_stay(desk):
    await desk.people(1)
    chosen = {"currency": EUR, "timezone": "Asia/Tokyo", "language": "es", "quiet_hours": False}

    def setting(name):
        return lambda work: settings.change_settings(
            work, replace(work.group, **{name: chosen[name]})
        )

    await after_all_have_read(desk, *map(setting, chosen))
    async with desk.work() as work:
        assert {name: getattr(work.group, name) for name in chosen} == chosen


async def test_a_new_name_a_weight_and_leaving_at_once_all_stay(desk):
    [ana] = await desk.people(1)
    await after_all_have_read(
        desk,
        lambda work: members.recognise(work, 1, "Anna", "anna"),
        lambda work: members.set_weight(work, work.roster[ana], Fraction(2)),
        lambda work: members.leave(work, work.roster[ana]),
    )
    async with desk.work() as work:
        member = work.roster[ana]
    assert (member.name, member.weight, member.standing) == ("Anna", 2, Standing.LEFT)


async def test_muting_and_autoconfirm_at_once_both_stay(desk):
    [ana] = await desk.people(1)
    await after_all_have_read(
        desk,
        lambda work: preferences.change(work, ana, muted=True),
        lambda work: preferences.change(work, ana, autoconfirm=True),
    )
    assert await desk.run(preferences.of, ana) == Preferences(autoconfirm=True, muted=True)
