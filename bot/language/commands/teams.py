"""What follows /team."""

from dataclasses import dataclass, field

from bot.language.commands.instructions import (
    Verb,
    Word,
    after_start,
    asks_to_see,
    split_at,
    tidied,
    without_leading,
)
from bot.language.commands.people import read_selection
from bot.language.text.line import TokenLine
from bot.language.text.tokens import keys_of
from bot.language.text.typed import ParseContext, Typed
from bot.language.text.vocabulary import Term, means
from bot.language.values.currencies import scan_sign
from bot.language.values.date_candidates import scan_date
from bot.language.values.names import name_index
from domain.core.model import limits
from domain.people.model.members import Selection

_SIGNS: dict[str, str] = {Verb.ADD: "+", Word.COMES: "+", Verb.REMOVE: "-", Word.GOES: "-"}
_TAKEN = (*(set(Term) - {Term.TRIP}), *Verb)


@dataclass(frozen=True, slots=True)
class TeamReading:
    # SHOW, UNDO, REMOVE, RENAME, or CHANGE, which also makes one.
    verb: Verb
    # Folded. None for a word that cannot name a team.
    name: str | None = None
    people: Selection = field(default_factory=Selection)
    new_name: str | None = None


def read_team(typed: Typed, context: ParseContext) -> TeamReading:
    """A team that exists keeps its name, even if that is also an instruction."""
    is_known = _split_name(typed, context)[0] in context.teams
    if not typed.text or (asks_to_see(typed, context) and not is_known):
        return TeamReading(Verb.SHOW)
    typed, verb = tidied(typed, context), None
    if not is_known:
        verb, typed = after_start(typed, context, *Verb, Word.COMES, Word.GOES)
    if verb is Verb.UNDO:
        return TeamReading(Verb.UNDO)

    sign = _SIGNS.get(verb or "")
    if sign and (parts := split_at(typed, context, Word.TO, Word.FROM)):
        name, rest = _split_name(parts[1], context)
        if name and not rest.text:
            return TeamReading(Verb.CHANGE, name, _signed(sign, parts[0], context))

    name, rest = _split_name(typed, context)
    if name is None:
        return TeamReading(Verb.CHANGE)
    if verb is None:
        verb, after = after_start(rest, context, Verb.RENAME, Verb.SHOW, Verb.REMOVE, Verb.OFF)
        if verb is Verb.RENAME or not without_leading(after, context, Word.TEAM).text:
            rest = after if verb is Verb.RENAME else Typed("")
        else:
            verb = None
    if verb is Verb.RENAME:
        new_name, more = _split_name(without_leading(rest, context, Word.TO), context)
        return TeamReading(Verb.RENAME, name, new_name=None if more.text else new_name)
    if verb in (Word.COMES, Word.GOES) and sign and not rest.text:
        return TeamReading(Verb.CHANGE, name, _signed(sign, Typed("me"), context))
    if verb in (Verb.REMOVE, Verb.OFF, Verb.END) and not rest.text:
        return TeamReading(Verb.REMOVE, name)

    exists = name in context.teams
    if sign and rest.text and (exists or sign == "-"):
        return TeamReading(Verb.CHANGE, name, _signed(sign, rest, context))
    # Before the people of a new team, a dash is only punctuation.
    if not exists and rest.text[:2] in ("- ", "– ", "— "):
        rest = rest.cut(1)
    rest = without_leading(rest, context, Word.TO)
    return TeamReading(Verb.CHANGE, name, read_selection(rest, context, with_adds=exists))


def _signed(sign: str, typed: Typed, context: ParseContext) -> Selection:
    named = read_selection(typed, context)
    if named.everyone:
        return named if sign == "+" else Selection(removed=tuple(context.roster.active))
    if sign == "+":
        return Selection(added=named.only + named.added, removed=named.removed)
    return Selection(removed=named.only + named.added + named.removed)


def _split_name(typed: Typed, context: ParseContext) -> tuple[str | None, Typed]:
    if "".join(keys_of(typed.first_word()[0].rstrip(":,="))) not in context.teams:
        shorter = without_leading(typed, context, Word.ARTICLE, Word.TEAM)
        typed = shorter if shorter.text else typed
    word = typed.first_word()[0]
    for mark in ":,=+":
        word = word.partition(mark)[0]
    return _as_name(word, context), typed.cut(len(word))


def _as_name(word: str, context: ParseContext) -> str | None:
    """None for a word that means something else in an expense, or here."""
    line = TokenLine(Typed(word), context)
    keys = line.keys()
    if "".join(keys) in context.teams:
        return "".join(keys)
    if not line[0].is_word or len(word) > limits.CATEGORY_CHARACTERS:
        return None
    is_one_word = all(key.isalnum() or key in ("-", "_") for key in keys) and keys[-1].isalnum()
    is_taken = (
        keys in name_index(context.roster).by_words
        or means(word, context.language, *_TAKEN)
        or scan_sign(line, 0)
        or scan_date(line, 0)
    )
    return "".join(keys) if is_one_word and not is_taken else None
