"""Searches of the history, kept so that a button can carry one by its id."""

from domain.core.service.transaction import GroupTransaction
from domain.reports.model.searches import Search
from domain.reports.store import searches


async def keep(tx: GroupTransaction, search: Search) -> int:
    return await searches.keep(tx, search)
