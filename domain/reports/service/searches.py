"""Searches of the history, kept so that a button can carry one by its id."""

from domain.core.service.transaction import Work
from domain.reports.model.searches import Search
from domain.reports.store import searches


async def keep(work: Work, search: Search) -> int:
    return await searches.keep(work, search)
