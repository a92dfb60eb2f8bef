"""The preview of an import, and what can be changed in it. The books stay as they are."""

from collections.abc import Mapping
from dataclasses import replace

from domain.formats.contents import Contents
from domain.model.imports import Import, Match, Stage, match_people, name_keys
from domain.model.refusals.files import ImportMovedOn
from domain.service.imports.sifting import sift
from domain.service.work import Work
from domain.store import imports


async def make(
    work: Work, contents: Contents, file_id: str | None, answers: Mapping[str, str]
) -> Import:
    remembered = {
        key: match.member_id
        for done in await imports.at_stage(work, Stage.DONE)
        for key, match in zip(name_keys([m.name for m in done.matches]), done.matches, strict=True)
        if match.member_id
    }
    matches = match_people(contents.setting.members, work.roster, remembered)
    survey = (await sift(work, contents, matches)).survey
    return await imports.save(work, Import(matches, survey, file_id, answers))


async def as_seen(work: Work, import_id: int, version: int, stage: Stage) -> Import:
    found = await imports.load(work, import_id)
    if found is None or (found.version, found.stage) != (version, stage):
        raise ImportMovedOn
    return found


async def latest_done(work: Work) -> Import | None:
    return next(reversed(await imports.at_stage(work, Stage.DONE)), None)


async def rematch(work: Work, preview: Import, match: Match) -> Import:
    matches = [match if each.person_id == match.person_id else each for each in preview.matches]
    return await imports.save(work, replace(preview, matches=matches, version=preview.version + 1))


async def cancel(work: Work, preview: Import) -> Import:
    return await imports.save(work, replace(preview, stage=Stage.CANCELLED))
