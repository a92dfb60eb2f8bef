from dataclasses import replace

from bot.features.files.uploads import contents_in
from domain.core.model.actors import Actor
from domain.core.model.money import ISO_CURRENCIES
from domain.files.service import export, importing, previews, undoing
from tests.support.rights import call, case

FILE = b"Date,Description,Category,Cost,Currency,Ana,Ben\n2026-07-01,Taxi,General,20,EUR,10,-10\n"


async def unwatched(done, total):
    pass


def contents():
    return contents_in(FILE, ISO_CURRENCIES, None, {})


async def previewed(desk):
    return await desk.run(previews.make, Actor.system(), contents(), None, {})


@case(previews.make)
async def previewing(desk, cast):
    return call(contents(), None, {})


@case(previews.revise)
async def reading_again(desk, cast):
    return call(await previewed(desk), contents(), {})


@case(previews.rematch)
async def saying_who_is_who(desk, cast):
    preview = await previewed(desk)
    return call(preview, replace(preview.matches[0], member_id=cast.bystander))


@case(previews.cancel)
async def cancelling(desk, cast):
    return call(await previewed(desk))


@case(importing.carry_out)
async def importing_a_file(desk, cast):
    return call((await previewed(desk)).id, version=1, contents=contents(), progress=unwatched)


@case(undoing.undo)
async def undoing_an_import(desk, cast):
    given = await importing_a_file(desk, cast)
    async with desk.tx(exclusive=True) as tx:
        await importing.carry_out(tx, Actor.system("import"), *given.args, **given.kwargs)
    return call(*given.args, version=2, progress=unwatched)


@case(export.export)
async def exporting(desk, cast):
    return call("json", unwatched)
