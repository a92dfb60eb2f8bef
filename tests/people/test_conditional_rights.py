"""The rights that apply only in some states, with no chat in front of the use cases."""

import pytest

from domain.core.model.actors import Actor
from domain.people.model.refusals import LeftByChoice, SettingIsForAdmins
from domain.people.model.settings import Setting
from domain.people.service import membership, settings


@pytest.mark.parametrize(
    ("setting", "first", "second"),
    [(Setting.TIMEZONE, "Asia/Tokyo", "Europe/Oslo"), (Setting.LANGUAGE, "en", "es")],
)
async def test_anyone_chooses_a_setting_and_only_an_admin_changes_it(desk, setting, first, second):
    ana, ben = await desk.people(2)
    async with desk.tx() as tx:
        await settings.choose(tx, desk.actor(ana), setting, first)
        await settings.choose(tx, desk.actor(ben), setting, first)
        with pytest.raises(SettingIsForAdmins):
            await settings.choose(tx, desk.actor(ana), setting, second)
        await settings.choose(tx, Actor(ben, "key", lambda: True), setting, second)
        assert getattr(tx.group, setting.field) == second


async def test_not_even_an_admin_brings_back_someone_who_left(desk):
    ana, ben = await desk.people(2)
    async with desk.tx() as tx:
        gone = await membership.leave(tx, desk.actor(ben), tx.roster[ben])
        with pytest.raises(LeftByChoice):
            await membership.join(tx, Actor(ana, "key", lambda: True), gone)
        assert (await membership.join(tx, desk.actor(ben), gone)).is_active
