"""Lists of people in a command: `Ben and Cleo`, `+ @ana`, `all but Dev`, `Cleo stays home`."""

from bot.language.commands.instructions import Verb, Word
from bot.language.text.line import TokenLine
from bot.language.text.tokens import TokenKind
from bot.language.text.typed import ParseContext, Typed
from bot.language.text.unreadable import UnknownPerson
from bot.language.text.vocabulary import Term
from bot.language.values.date_candidates import scan_date
from bot.language.values.name_scanner import NameMatch, NameScanner
from domain.core.model.members import Person
from domain.core.model.text import one_line
from domain.people.model.members import Selection

REMOVING = (Term.EXCEPT, Word.WITHOUT, Verb.REMOVE)
KEYWORDS = (*REMOVING, Verb.ADD, Term.WITH, Term.FOR, Word.ONLY, Term.ALL)


def read_people(typed: Typed, context: ParseContext) -> list[Person]:
    people, rest = read_leading_people(typed, context)
    line = TokenLine(rest, context)
    unknown = NameScanner(line).after_separators(0)
    if any(character.isalnum() for character in line.quote(unknown, len(line))):
        word, _ = rest.cut(line[unknown].start).first_word()
        raise UnknownPerson(one_line(word).rstrip(","))
    return people


def read_leading_people(typed: Typed, context: ParseContext) -> tuple[list[Person], Typed]:
    """The people that the text starts with, if any, and what follows them."""
    line = TokenLine(typed, context)
    scanner = NameScanner(line)
    people: list[Person] = []
    end = 0
    while named := scanner.scan_next(end):
        people += scanner.people(named)
        end = named.end
    if people and line[end].key in (",", ":", "="):
        end += 1
    return list(dict.fromkeys(people)), typed.cut(line[end - 1].end)


def read_subjects(typed: Typed, context: ParseContext) -> tuple[list[Person], Typed]:
    """The people, if any, and the rest. `3-24 june` does not name a member called June."""
    people, rest = read_leading_people(typed, context)
    if people:
        return people, rest
    line = TokenLine(typed, context)
    scanner = NameScanner(line)
    for at in range(1, len(line)):
        start = line.skip(Term.FOR, at)
        if scanner.scan(start) and not scan_date(line, start):
            return read_people(typed.cut(line[start].start), context), typed.cut(0, line[at].start)
    return [], rest


def read_selection(typed: Typed, context: ParseContext, *, with_adds: bool = False) -> Selection:
    """`with` names the speaker's company or, given `with_adds`, more of it."""
    line = TokenLine(typed, context)
    scanner = NameScanner(line)
    only: list[Person] = []
    added: list[Person] = []
    removed: list[Person] = []
    into, everyone, at = only, False, 0
    # Those named since the last keyword, whom `stays home` may yet move to another list.
    named: list[Person] = []

    while at < len(line):
        keyword, end = line.scan_any(at, *KEYWORDS, Word.COMES, Word.GOES, Term.AND)
        found = scanner.scan(at)
        if found and found.end >= end:
            named += scanner.people(found)
            at = found.end
            continue
        if keyword in (Word.COMES, Word.GOES):
            (added if keyword is Word.COMES else removed).extend(named or [context.me])
            named = []
        elif keyword is None:
            end = _past_filler(line, at)
        elif keyword is not Term.AND or at == 0:
            into += named
            named = []
            # `todos menos` is one phrase.
            everyone = everyone or bool(line.after(Term.ALL, at))
            if keyword in REMOVING:
                into = removed
            elif keyword in (Verb.ADD, Term.AND) or (keyword is Term.WITH and with_adds):
                into = added
            elif keyword is not Term.ALL:
                into = only
                only += [context.me] * (keyword is Term.WITH)
        at = end
    into += named
    return Selection(tuple(only), everyone, tuple(added), tuple(removed))


def _past_filler(line: TokenLine, at: int) -> int:
    if end := line.after(Word.I_AM, at) or line.after(Word.IS, at) or line.after(Word.ARTICLE, at):
        return end
    if line[at].kind is not TokenKind.MARK or line[at].key.isalnum():
        raise UnknownPerson(line.typed.cut(line[at].start).first_word()[0].rstrip(","))
    return at + 1


def only_name(typed: Typed, context: ParseContext) -> NameMatch | None:
    """The name that is the whole text, if it is one."""
    line = TokenLine(typed, context)
    named = NameScanner(line).scan(0)
    return named if named and named.end == len(line) else None
