"""Every writing use case, called with no chat in front of it, as each kind of actor."""

from importlib import import_module
from pathlib import Path
from pkgutil import walk_packages

import pytest

import domain
from domain.core.model.actors import Actor, Role
from domain.core.model.refusals import Refusal
from domain.core.service.use_cases import DECLARED
from tests.support.rights import CASES, Cast, PerActor, PerTransaction

for path in sorted(Path(__file__).parents[1].glob("*/rights_cases.py")):
    import_module(f"tests.{path.parent.name}.rights_cases")


def name_of(function):
    return f"{function.__module__}.{function.__name__}"


def test_every_use_case_has_a_case():
    for module in walk_packages(domain.__path__, "domain."):
        import_module(module.name)
    covered = {name_of(use_case) for use_case, _ in CASES}
    assert set(map(name_of, DECLARED)) == covered, "add a case to tests/<feature>/rights_cases.py"


@pytest.mark.parametrize("feature", sorted({each.__module__.split(".")[1] for each, _ in CASES}))
async def test_a_use_case_goes_through_for_the_roles_of_its_right_and_no_other(desk, feature):
    found, expected = {}, {}
    for use_case, prepare in CASES:
        if use_case.__module__.split(".")[1] != feature:
            continue
        cast = Cast(*await desk.people(8))
        given, roles = await prepare(desk, cast), DECLARED[use_case].roles
        for role, member_id in cast.by_role.items():
            actor = Actor(member_id, "the key", lambda role=role: role is Role.ADMIN)
            refusal = await refusal_of(desk, use_case, actor, given)
            may = role in roles or (Role.MEMBER in roles and role is not Role.SYSTEM)
            key = use_case.__name__, prepare.__name__, role
            found[key] = refusal if may else bool(refusal)
            expected[key] = None if may else True
    assert found == expected


async def refusal_of(desk, use_case, actor, given):
    """It is rolled back, so every actor meets the same books."""
    args = [
        each.argument_for(actor.member_id) if isinstance(each, PerActor) else each
        for each in given.args
    ]
    async with desk.tx(exclusive=True) as tx:
        args = [await each.make(tx) if isinstance(each, PerTransaction) else each for each in args]
        try:
            await use_case(tx, actor, *args, **given.kwargs)
        except Refusal as refusal:
            return refusal
        finally:
            await tx.connection.rollback()
    return None
