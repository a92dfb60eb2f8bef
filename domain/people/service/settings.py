"""Starting a group, its settings, and each member's preferences and overpay limit."""

from dataclasses import replace
from datetime import datetime
from typing import Any

from sqlalchemy.ext.asyncio import AsyncConnection

from domain.core.model import rights
from domain.core.model.actors import Actor
from domain.core.model.groups import Group
from domain.core.model.members import Member
from domain.core.model.money import Money
from domain.core.service import posting
from domain.core.service.transaction import GroupTransaction
from domain.core.service.use_cases import use_case
from domain.core.store import accounts, groups
from domain.people.model.members import own_roles
from domain.people.model.refusals import NotIn, NotYourPreferences, SettingIsForAdmins
from domain.people.model.settings import SNOOZE, Option, Preferences, Setting
from domain.people.store import settings


async def start(connection: AsyncConnection) -> int:
    return await groups.create(connection)


@use_case(rights.SET_UP_GROUP)
async def choose(tx: GroupTransaction, actor: Actor, setting: Setting, value: Any) -> None:
    if value != getattr(tx.group, setting.field):
        await require_may_change(tx, actor, setting)
    await settings.save_chooser(tx, setting, actor.id)
    await change_settings(tx, replace(tx.group, **{setting.field: value}))


async def require_may_change(tx: GroupTransaction, actor: Actor, setting: Setting) -> None:
    """Anyone makes the first choice, and only admins change it."""
    # A currency or a time zone has no default, so one that was imported counts as chosen.
    if setting in (Setting.CURRENCY, Setting.TIMEZONE):
        is_chosen = getattr(tx.group, setting.field) is not None
    else:
        is_chosen = setting in await settings.choosers(tx)
    if is_chosen:
        rights.CHANGE_SETTING.require(actor, refusal=SettingIsForAdmins(setting))


async def change_settings(tx: GroupTransaction, changed: Group) -> None:
    await groups.save_settings(tx, tx.group, changed)
    tx.group = changed


async def preferences_of(tx: GroupTransaction, member_id: int) -> Preferences:
    return (await settings.load_preferences(tx, [member_id]))[member_id]


@use_case(rights.SET_PREFERENCE)
async def set_preference(
    tx: GroupTransaction,
    actor: Actor,
    member_id: int,
    option: Option,
    snooze_until: datetime | None = None,
) -> Preferences:
    rights.SET_PREFERENCE.require(actor, own_roles(actor, member_id), NotYourPreferences())
    fields = option.fields(snooze_until or tx.now + SNOOZE)
    return await settings.save_preferences(tx, member_id, fields)


# Exclusive, since it may lock the accounts of one currency after another.
@use_case(rights.SET_OVERPAY_LIMIT, exclusive=True)
async def set_overpay_limit(
    tx: GroupTransaction,
    actor: Actor,
    member: Member,
    limit: Money,
    *,
    for_everyone: bool = False,
    clear_all_currencies: bool = False,
) -> list[int]:
    """Returns the ids of the members whose limit it set."""
    if not member.has_joined:
        raise NotIn(member.id)
    member_ids = [each.id for each in tx.roster.active] if for_everyone else [member.id]
    rights.SET_OVERPAY_LIMIT.require(actor, own_roles(actor, *member_ids))
    cleared = await accounts.load(tx) if clear_all_currencies else ()
    for each in dict.fromkeys(Money(0, account.currency) for account in cleared) or [limit]:
        await posting.set_overpay_limit(tx, member_ids, each)
    return member_ids
