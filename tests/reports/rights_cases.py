from domain.reports import service as reports
from domain.reports.model import Search
from tests.support.rights import call, case


@case(reports.keep_search)
async def keeping_a_search(desk, cast):
    return call(Search(words=("pizza",)))
