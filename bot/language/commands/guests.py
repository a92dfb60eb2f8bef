"""What follows /guest."""

import re
from dataclasses import dataclass
from itertools import groupby

from bot.language.commands.instructions import (
    Verb,
    Word,
    after_start,
    asks_to_see,
    before_end,
    split_at,
    tidied,
    without_leading,
)
from bot.language.commands.people import only_name
from bot.language.text.line import TokenLine
from bot.language.text.tokens import TokenKind
from bot.language.text.typed import ParseContext, Typed
from bot.language.text.vocabulary import Term, means
from bot.language.values.name_scanner import NameScanner
from domain.core.model.text import one_line

_NOTHING = Typed("")
_MOST_WORDS = 3
_NOT_IN_A_NAME = (
    *Verb, Word.COMES, Word.GOES, Word.IS, Word.COUNTS_AS, Word.ARTICLE, Term.WITH, Term.FOR,
    Term.EXCEPT, Term.FROM, Term.UNTIL, Term.PAID, Term.TODAY, Term.TOMORROW,
)  # fmt: skip


@dataclass(frozen=True, slots=True)
class GuestReading:
    # SHOW, UNDO, ADD, REMOVE, RENAME or MERGE.
    verb: Verb
    guests: Typed = _NOTHING
    # The new name, or the member that the guest is.
    other: Typed = _NOTHING


def read_guest(typed: Typed, context: ParseContext) -> GuestReading:
    if "=" in typed.text:
        sign = typed.text.index("=")
        guest = without_leading(typed.cut(0, sign), context, Verb.MERGE)
        return GuestReading(Verb.MERGE, guest, typed.cut(sign + 1))
    # Link and Nova are names too.
    if typed.text.istitle() and typed.text.isalpha():
        return GuestReading(Verb.ADD, typed)
    if asks_to_see(typed, context):
        return GuestReading(Verb.SHOW)
    typed = tidied(typed, context)
    verbs = (Verb.ADD, Verb.CREATE, Verb.REMOVE, Verb.RENAME, Verb.CHANGE, Verb.MERGE, Verb.UNDO)
    verb, rest = after_start(typed, context, *verbs, Word.WITHOUT)
    if verb:
        rest = without_leading(rest, context, Word.GUEST)

    if verb in (Verb.RENAME, Verb.CHANGE):
        return GuestReading(Verb.RENAME, *split_at(rest, context, Word.TO) or _in_two(rest))
    if verb is Verb.MERGE:
        links = (Term.WITH, Term.AND, Word.TO)
        return GuestReading(Verb.MERGE, *split_at(rest, context, *links) or _in_two(rest))
    if verb is Verb.UNDO and not rest.text:
        return GuestReading(Verb.UNDO)
    if verb in (Verb.REMOVE, Verb.UNDO, Word.WITHOUT):
        return GuestReading(Verb.REMOVE, rest)
    if verb is None:
        last, before = before_end(typed, context, Verb.REMOVE, Word.GOES)
        if last and NameScanner(TokenLine(before, context)).scan(0):
            return GuestReading(Verb.REMOVE, before)
        parts = split_at(typed, context, Word.IS, Word.TO) or _in_two(typed)
        is_member = only_name(parts[1], context) and not _is_guest(parts[1], context)
        if is_member and _is_guest(parts[0], context):
            return GuestReading(Verb.MERGE, *parts)
    return GuestReading(Verb.ADD, rest)


def read_guest_names(text: str, context: ParseContext) -> list[str]:
    """`Gus, Hal and Ida`, `@gus @hal`, or one a line."""

    def is_and(word: str) -> bool:
        """A capital `E` or `Y` is an initial."""
        return not word.isupper() and means(word, context.language, Term.AND)

    names = []
    for part in re.split(r"[,;\n]|(?<=\w) +(?=@)" if text.startswith("@") else "[,;\n]", text):
        for is_link, words in groupby(part.split(), is_and):
            if not is_link:
                names.append(one_line(" ".join(words)))
    return [name for name in names if name]


def can_name_a_guest(name: str, context: ParseContext) -> bool:
    """A guest called `me`, `all` or `30` could never be named in an expense."""
    return not (name.isdecimal() or means(name, context.language, Term.ME, Term.ALL))


def may_be_more_than_a_name(name: str, context: ParseContext) -> bool:
    """True for `Jo x2` and `Jo until sunday`, but not for `Maria de la Cruz`."""
    words, line = name.split(), TokenLine(Typed(name), context)
    if len(words) == 1:
        return means(name, context.language, *Verb)
    # Namesakes are told apart by a number.
    if len(words) == 2 and words[0].isalpha() and words[1].isdecimal():
        return may_be_more_than_a_name(words[0], context)
    if any(line[at].kind in (TokenKind.NUMBER, TokenKind.MENTION) for at in range(len(line))):
        return True
    is_capitalised = words[0][0].isupper() and words[-1][0].isupper()
    if is_capitalised and not line.longest(len(line) - 1, Term.TODAY):
        has_day = words[-1].lower() in line.vocabulary.weekdays
        return has_day or any(
            means(w, context.language, Word.IS, Term.FOR, Term.WITH) for w in words
        )
    has_keyword = line.has(*_NOT_IN_A_NAME)
    return has_keyword or len(words) > _MOST_WORDS or _is_guest(_in_two(Typed(name))[1], context)


def _in_two(typed: Typed) -> tuple[Typed, Typed]:
    """All but the last word, and the last."""
    last = len(typed.text.rpartition(" ")[0])
    return typed.cut(0, last), typed.cut(last)


def _is_guest(typed: Typed, context: ParseContext) -> bool:
    named = only_name(typed, context)
    return named is not None and any(member.is_guest for member in named.members)
