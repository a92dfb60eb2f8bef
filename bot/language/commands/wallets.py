"""What /wallet is asked to do: `@ben and Kit`, `with my wife Cleo`, `leave`, `take Kit out`."""

from dataclasses import dataclass
from enum import StrEnum

from bot.language.commands.instructions import CLEARING, Verb, Word, asks_to_see, tidied
from bot.language.text.line import TokenLine
from bot.language.text.tokens import TokenKind
from bot.language.text.typed import ParseContext, Typed
from bot.language.text.unreadable import UnknownPerson
from bot.language.text.vocabulary import Term
from bot.language.values.name_scanner import NameScanner
from domain.core.model.members import Person


class WalletWord(StrEnum):
    LEAVE = "wallet.leave"
    NOT = "wallet.not"
    FILLER = "wallet.filler"


_LEAVING = (WalletWord.LEAVE, Word.GOES, Verb.UNDO, *CLEARING)
_DOUBTFUL = (WalletWord.NOT, Term.EXCEPT, Word.WITHOUT, Term.ALL)
_FILLERS = (
    *(WalletWord.FILLER, Verb.ADD, Verb.CREATE, Verb.MERGE, Term.WITH, Term.AND, Term.FOR),
    *(Word.COMES, Word.ARTICLE, Word.IS, Word.I_AM, Word.FROM, Word.TO, Word.GUEST),
)


@dataclass(frozen=True, slots=True)
class WalletReading:
    """With no people and no leaving, it only asks to see the wallets."""

    people: tuple[Person, ...] = ()
    is_leaving: bool = False


def read_wallet(typed: Typed, context: ParseContext) -> WalletReading:
    if asks_to_see(typed, context):
        return WalletReading()
    line = TokenLine(tidied(typed, context), context)
    scanner = NameScanner(line)
    people: list[Person] = []
    is_leaving, at = False, 0
    while at < len(line):
        term, end = line.scan_any(at, *_LEAVING, *_DOUBTFUL, *_FILLERS)
        if (found := scanner.scan(at)) and found.end >= end:
            people += scanner.people(found)
            end = found.end
        elif term in _DOUBTFUL:
            return WalletReading()
        elif term is None:
            if line[at].kind is not TokenKind.MARK:
                raise UnknownPerson(line.typed.cut(line[at].start).first_word()[0].rstrip(","))
            end = at + 1
        else:
            is_leaving = is_leaving or term in _LEAVING
        at = end
    return WalletReading(tuple(dict.fromkeys(people)), is_leaving)
