"""The preview of an import, and what can be changed in it. The books stay as they are."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from domain.core.model.members import Member
from domain.core.service.transaction import GroupTransaction
from domain.files.formats.contents import Contents
from domain.files.model.imports import (
    ADD_ALL,
    EARLIER,
    Import,
    ImportStage,
    PersonMatch,
    match_people,
    name_keys,
)
from domain.files.model.refusals import ImportMovedOn
from domain.files.service.deduplicate import NewRows, find_new_rows
from domain.files.store import imports


async def make(
    tx: GroupTransaction, contents: Contents, file_id: str | None, answers: Mapping[str, str]
) -> Import:
    matches = await suggested(tx, contents.setting.members)
    adds_all = answers.get(EARLIER) == ADD_ALL
    survey = (await find_new_rows(tx, contents, matches, adds_all=adds_all)).survey
    return await imports.save(tx, Import(matches, survey, file_id, answers))


async def revise(
    tx: GroupTransaction, preview: Import, contents: Contents, answers: Mapping[str, str]
) -> Import:
    """For the same file, read with other answers."""
    after, _ = await refreshed(tx, replace(preview, answers=answers), contents)
    return await imports.save(tx, after)


async def replace_earlier(tx: GroupTransaction, preview: Import, contents: Contents) -> Import:
    """From now on it first undoes the imports of the file's earlier versions."""
    replacing = replace(preview, replaces=[*preview.replaces, *preview.survey.earlier_ids])
    return await revise(tx, replacing, contents, preview.answers)


async def add_every_row(tx: GroupTransaction, preview: Import, contents: Contents) -> Import:
    """For a sheet whose rows only look like earlier ones."""
    return await revise(tx, preview, contents, {**preview.answers, EARLIER: ADD_ALL})


async def refreshed(
    tx: GroupTransaction, preview: Import, contents: Contents
) -> tuple[Import, NewRows]:
    """Its next version, as things now stand. Another import may have brought its guests in."""
    before = dict(zip(name_keys([m.name for m in preview.matches]), preview.matches, strict=True))
    found = await suggested(tx, contents.setting.members)
    matches = []
    for key, fresh in zip(name_keys([m.name for m in found]), found, strict=True):
        old = before.get(key)
        # The first release did not mark its suggestions, but any choice raised the version.
        is_open = old is None or ((old.is_suggested or preview.version == 1) and fresh.member_id)
        matches.append(replace(old, person_id=fresh.person_id) if old and not is_open else fresh)
    adds_all = preview.answers.get(EARLIER) == ADD_ALL
    sifted = await find_new_rows(tx, contents, matches, preview.replaces, adds_all=adds_all)
    version = preview.version + 1
    return replace(preview, matches=matches, survey=sifted.survey, version=version), sifted


async def suggested(tx: GroupTransaction, people: Sequence[Member]) -> list[PersonMatch]:
    remembered = {
        key: match.member_id
        for done in await imports.at_stage(tx, ImportStage.DONE)
        for key, match in zip(name_keys([m.name for m in done.matches]), done.matches, strict=True)
        if match.member_id
    }
    return match_people(people, tx.roster, remembered)


async def as_seen(tx: GroupTransaction, import_id: int, version: int, stage: ImportStage) -> Import:
    found = await imports.load(tx, import_id)
    if found is None or (found.version, found.stage) != (version, stage):
        raise ImportMovedOn
    return found


async def latest_done(tx: GroupTransaction) -> Import | None:
    return next(reversed(await imports.at_stage(tx, ImportStage.DONE)), None)


async def rematch(tx: GroupTransaction, preview: Import, match: PersonMatch) -> Import:
    chosen = replace(match, is_suggested=False)
    matches = [chosen if each.person_id == match.person_id else each for each in preview.matches]
    return await imports.save(tx, replace(preview, matches=matches, version=preview.version + 1))


async def cancel(tx: GroupTransaction, preview: Import) -> Import:
    return await imports.save(tx, replace(preview, stage=ImportStage.CANCELLED))
