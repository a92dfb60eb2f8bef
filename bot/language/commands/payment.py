"""What follows /paid and its relatives: a person and an amount, or another instruction."""

import re
from dataclasses import dataclass, replace
from enum import Enum, StrEnum, auto

from bot.language.commands.instructions import Verb
from bot.language.text.line import TokenLine
from bot.language.text.tokens import TokenKind
from bot.language.text.typed import ParseContext, Typed
from bot.language.text.unreadable import (
    BadNumber,
    NoteTooLong,
    SecondAmount,
    SecondPerson,
    UnknownPerson,
)
from bot.language.text.vocabulary import Term
from bot.language.values.amounts import Amount, scan_amount, with_slang
from bot.language.values.currencies import CurrencySign, currency_of, scan_sign
from bot.language.values.figures import Figure
from bot.language.values.name_scanner import NameMatch, NameScanner
from domain.core.model import limits
from domain.core.model.members import Person
from domain.core.model.money import Currency
from domain.core.model.refusals import UnknownCurrency

_POSSESSIVE = re.compile(r"(?<=\w)['’]s\b")
_FILLERS = (Term.FILLER, Term.PAID, Term.I_PAID, Term.AND, Term.TODAY, Term.YESTERDAY)


@dataclass(frozen=True, slots=True)
class PaymentReading:
    person: Person | None = None
    figure: Figure | None = None
    # Only a currency that was typed.
    currency: Currency | None = None
    everyone: bool = False
    # Some words were skipped, and they may have said how much.
    has_remark: bool = False


def read_payment(typed: Typed, context: ParseContext) -> PaymentReading:
    line = TokenLine(typed, context)
    if len(line) > limits.NOTE_CHARACTERS:
        raise NoteTooLong
    try:
        return _PaymentReader(line).read()
    except UnknownPerson as unknown:
        # `Ben's 20`, unless a guest is called `Ben's mum`. Spaces keep picked mentions in place.
        if not _POSSESSIVE.search(unknown.typed):
            raise
        return read_payment(replace(typed, text=_POSSESSIVE.sub("  ", typed.text)), context)


class _PaymentReader:
    def __init__(self, line: TokenLine) -> None:
        self._line = line
        self._scanner = NameScanner(line)
        self._person: Person | None = None
        self._amount: Amount | None = None
        self._signs: list[CurrencySign] = []
        self._says_me = self._says_all = False
        # After `for` comes a note, as in `for the water bill`.
        self._in_note = False
        self._unknown_word = ""

    def read(self) -> PaymentReading:
        at, context = 0, self._line.context
        while at < len(self._line):
            at = self._step(at)
        # `@ana paid me 10` names the sender only in passing.
        person = self._person or (context.me if self._says_me else None)
        if self._unknown_word and not (person or self._says_all):
            raise UnknownPerson(self._unknown_word)
        figure = self._amount.figure if self._amount else None
        if figure:
            figure.check()
        currency = currency_of(tuple(self._signs), context)
        has_remark = self._in_note or bool(self._unknown_word)
        return PaymentReading(person, figure, currency, self._says_all and not person, has_remark)

    def _step(self, at: int) -> int:
        line = self._line
        if (named := self._scanner.scan(at)) and not self._is_word_of_note(named):
            self._note_person(named)
            return named.end
        if end := line.after(HARMLESS, at):
            return end
        if (end := line.after(Term.ALL, at)) and not self._in_note:
            self._says_all = True
            return end
        if amount := scan_amount(line, at, alone=True):
            if self._amount:
                raise SecondAmount
            if not self._scanner.scan(amount.end):
                amount = with_slang(line, amount)
            self._amount = amount
            self._signs += amount.signs
            return amount.end
        if (sign := scan_sign(line, at)) and not sign[0].may_be_text:
            self._signs.append(sign[0])
            return sign[1]
        end = line.end_of_word(at)
        self._pass_over(at, end)
        return end

    def _is_word_of_note(self, named: NameMatch) -> bool:
        return (
            self._in_note and named.is_name and self._line.quote(named.start, named.end).islower()
        )

    def _note_person(self, named: NameMatch) -> None:
        if self._line.after(Term.ME, named.start):
            self._says_me |= not self._in_note
            return
        for person in self._scanner.people(named):
            if self._person not in (None, person):
                raise SecondPerson
            self._person = person

    def _pass_over(self, at: int, end: int) -> None:
        """Words are let through unless they could be the amount, its currency or a person."""
        line = self._line
        word = line.quote(at, end)
        is_number = line.after(Term.NUMBER_WORD, at) or any(map(str.isnumeric, word))
        if is_number and not (self._amount and self._in_note):
            raise SecondAmount if self._amount else BadNumber(word)
        if line.after(Term.FOR, at) and not self._scanner.scan(end):
            self._in_note = True
        if self._in_note or line[at].kind is TokenKind.MARK or line.longest(at, *_FILLERS):
            return
        if self._amount and self._amount.end == at and len(word) == 3 and word.isupper():
            raise UnknownCurrency(word)
        if at and line.after(Term.AND, at - 1) and word.istitle():
            raise SecondPerson
        self._unknown_word = self._unknown_word or word


_LISTS_SHARERS = (Term.WITH, Term.FOR, Term.EXCEPT)


class FirstNamed(Enum):
    NOBODY = auto()
    # `@ben 30 for dinner`
    PAYEE = auto()
    # `30 dinner with Ben`
    SHARERS = auto()


def first_named(typed: Typed, context: ParseContext) -> FirstNamed:
    line = TokenLine(typed, context)
    scanner = NameScanner(line)
    for at in range(len(line)):
        for start in filter(None, (line.after(term, at) for term in _LISTS_SHARERS)):
            # An article may stand before the name, as in `com o Ben`.
            places = (start, line.after(Term.FILLER, start) or start)
            if any(scanner.scan(place) or line.after(Term.ALL, place) for place in places):
                return FirstNamed.SHARERS
        if scanner.scan(at) and not line.after(Term.ME, at):
            return FirstNamed.PAYEE
    return FirstNamed.NOBODY


class Instruction(StrEnum):
    TAKE_BACK = "payment.take_back"
    NOT_MADE = "payment.not_made"
    LATER = "payment.later"
    SHOW = "payment.show"
    EXCEPT = "payment.except"
    EACH = "payment.each"
    MORE = "payment.more"
    # The way that the money went.
    TO_ME = "payment.to_me"
    FROM_ME = "payment.from_me"
    # The text ends in a question mark.
    QUESTION = "payment.question"


# Such as `no rush`, which would otherwise be read as a no.
HARMLESS = "payment.harmless"
_BEFORE_A_PERSON = {"payment.from": Instruction.TO_ME, "payment.to": Instruction.FROM_ME}
_SHARED_TERMS: dict[str, Instruction] = {
    Verb.UNDO: Instruction.TAKE_BACK,
    Term.EXCEPT: Instruction.EXCEPT,
    Term.EACH: Instruction.EACH,
    Term.I_PAID: Instruction.FROM_ME,
}


def instructions_in(typed: Typed, context: ParseContext) -> set[Instruction]:
    """A member's name gives none, and neither does a note, as in `for the cancelled flight`."""
    line = TokenLine(typed, context)
    scanner = NameScanner(line)
    found = {Instruction.QUESTION} if typed.text.rstrip().endswith("?") else set()
    at, in_note = 0, False
    while at < min(len(line), limits.NOTE_CHARACTERS):
        term, end = line.scan_any(at, HARMLESS, *Instruction, *_SHARED_TERMS)
        named = scanner.scan(at)
        if named and end <= named.end:
            at = named.end
            continue
        if line[at].key in (",", ";", "."):
            in_note = False
        elif term is None and line.after(Term.FOR, at):
            in_note = not scanner.scan(at + 1)
        elif term and term != HARMLESS and not (in_note or line.continues(at)):
            found.add(_SHARED_TERMS.get(term) or Instruction(term))
        for preposition, direction in _BEFORE_A_PERSON.items():
            if (start := line.after(preposition, at)) and scanner.scan(start):
                is_me = line.after(Term.ME, start)
                found.update({*_BEFORE_A_PERSON.values()} - {direction} if is_me else [direction])
        at = max(end, at + 1)
    return found
