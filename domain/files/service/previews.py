"""The preview of an import, and what can be changed in it. The books stay as they are."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from domain.core.model import rights
from domain.core.model.actors import Actor
from domain.core.model.members import Member
from domain.core.service.transaction import GroupTransaction
from domain.core.service.use_cases import use_case
from domain.files.formats.contents import Contents
from domain.files.model.imports import Import, ImportStage, PersonMatch, by_name_key, match_people
from domain.files.model.refusals import ImportMovedOn
from domain.files.service.deduplicate import NewRows, find_new_rows
from domain.files.store import imports


@use_case(rights.KEEP_RECORDS)
async def make(
    tx: GroupTransaction,
    actor: Actor,
    contents: Contents,
    file_id: str | None,
    answers: Mapping[str, str],
) -> Import:
    matches = await suggested(tx, contents.snapshot.members)
    found = await find_new_rows(tx, contents, matches, answers)
    return await imports.save(tx, Import(matches, found.survey, file_id, answers))


@use_case(rights.IMPORT)
async def revise(
    tx: GroupTransaction,
    actor: Actor,
    preview: Import,
    contents: Contents,
    answers: Mapping[str, str],
    *,
    replaces_earlier: bool = False,
) -> Import:
    """For the same file, read with other answers, or set to replace its earlier versions."""
    earlier_ids = preview.survey.earlier_ids if replaces_earlier else ()
    changed = replace(preview, answers=answers, replaces=[*preview.replaces, *earlier_ids])
    after, _ = await refreshed(tx, changed, contents)
    return await imports.save(tx, after)


@use_case(rights.IMPORT)
async def rematch(
    tx: GroupTransaction, actor: Actor, preview: Import, match: PersonMatch
) -> Import:
    chosen = replace(match, is_suggested=False)
    matches = [chosen if each.person_id == match.person_id else each for each in preview.matches]
    return await imports.save(tx, replace(preview, matches=matches, version=preview.version + 1))


@use_case(rights.IMPORT)
async def cancel(tx: GroupTransaction, actor: Actor, preview: Import) -> Import:
    return await imports.save(tx, replace(preview, stage=ImportStage.CANCELLED))


async def find(tx: GroupTransaction, import_id: int) -> Import:
    if found := await imports.load(tx, import_id):
        return found
    raise ImportMovedOn


async def as_seen(
    tx: GroupTransaction, import_id: int, version: int, stage: ImportStage = ImportStage.PREVIEWED
) -> Import:
    """The import, if it is still as its card showed it."""
    found = await find(tx, import_id)
    if (found.version, found.stage) != (version, stage):
        raise ImportMovedOn
    return found


async def to_change(
    tx: GroupTransaction,
    actor: Actor,
    import_id: int,
    version: int,
    stage: ImportStage = ImportStage.PREVIEWED,
) -> Import:
    """Refuses early, so that no menu is shown and no file is read in vain."""
    found = await as_seen(tx, import_id, version, stage)
    rights.IMPORT.require(actor)
    return found


async def latest_done(tx: GroupTransaction) -> Import | None:
    return next(reversed(await imports.at_stage(tx, ImportStage.DONE)), None)


async def refreshed(
    tx: GroupTransaction, preview: Import, contents: Contents
) -> tuple[Import, NewRows]:
    """Its next version, as things now stand. Another import may have brought its guests in."""
    before = dict(by_name_key(preview.matches))
    matches = []
    for key, fresh in by_name_key(await suggested(tx, contents.snapshot.members)):
        old = before.get(key)
        # The first release did not mark its suggestions, but any choice raised the version.
        is_open = old is None or ((old.is_suggested or preview.version == 1) and fresh.member_id)
        matches.append(replace(old, person_id=fresh.person_id) if old and not is_open else fresh)
    found = await find_new_rows(tx, contents, matches, preview.answers, preview.replaces)
    version = preview.version + 1
    return replace(preview, matches=matches, survey=found.survey, version=version), found


async def suggested(tx: GroupTransaction, people: Sequence[Member]) -> list[PersonMatch]:
    remembered = {
        key: match.member_id
        for done in await imports.at_stage(tx, ImportStage.DONE)
        for key, match in by_name_key(done.matches)
        if match.member_id
    }
    return match_people(people, tx.roster, remembered)
