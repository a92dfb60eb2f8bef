"""Commands that name people and little else."""

from bot.language.text.line import TokenLine
from bot.language.text.typed import ParseContext, Typed
from bot.language.text.unreadable import UnknownPerson
from bot.language.values.name_scanner import NameScanner
from domain.core.model.members import Person
from domain.core.model.text import one_line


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
    directory = NameScanner(line)
    people: list[Person] = []
    end = 0
    while named := directory.scan_next(end):
        people += directory.people(named)
        end = named.end
    if people and line[end].key in (",", ":", "="):
        end += 1
    return list(dict.fromkeys(people)), typed.cut(line[end - 1].end)
