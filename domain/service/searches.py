"""Searches of the history, kept so that a button can carry one by its id."""

from domain.model.searches import Search
from domain.service.work import Work
from domain.store import searches


async def keep(work: Work, search: Search) -> int:
    return await searches.keep(work, search)
