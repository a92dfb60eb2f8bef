"""The person and the amount of a payment, in either order."""

from dataclasses import dataclass

from bot.parsing.amounts import Amount, scan_amount
from bot.parsing.currencies import Sign, currency_of, scan_sign
from bot.parsing.figures import Figure
from bot.parsing.line import Line
from bot.parsing.people import Directory
from bot.parsing.tokens import Kind
from bot.parsing.typed import Context, Typed
from bot.parsing.unreadable import BadNumber, SecondAmount, SecondPerson, UnknownPerson
from bot.parsing.vocabulary import Term
from domain.model.members import Person
from domain.model.money import Currency


@dataclass(frozen=True, slots=True)
class PaymentReading:
    person: Person | None = None
    figure: Figure | None = None
    # Only a currency that was typed.
    currency: Currency | None = None
    everyone: bool = False


def read_payment(typed: Typed, context: Context) -> PaymentReading:
    line = Line(typed, context)
    directory = Directory(line)
    people: list[Person] = []
    amount: Amount | None = None
    signs: tuple[Sign, ...] = ()
    everyone = in_note = False
    stray = ""
    at = 0
    while at < len(line):
        named = directory.scan(at)
        if named:
            people += directory.people(named)
            at = named.end
        elif (end := line.after(Term.ALL, at)) and not in_note:
            everyone, at = True, end
        elif not line.continues(at) and (found := scan_amount(line, at, alone=True)):
            if amount:
                raise SecondAmount
            amount, signs, at = found, signs + found.signs, found.end
        elif line[at].kind is Kind.NUMBER:
            raise SecondAmount if amount else BadNumber(_whole_word(line, at))
        elif (sign := scan_sign(line, at)) and not sign[0].may_be_text:
            signs, at = (*signs, sign[0]), sign[1]
        else:
            in_note = in_note or bool(line.after(Term.FOR, at) and not directory.scan(at + 1))
            if line[at].kind is Kind.WORD and not (stray or in_note or _is_filler(line, at)):
                stray = _whole_word(line, at)
            at += 1

    # `@ana paid me 10` names the sender only in passing.
    people = [person for person in dict.fromkeys(people) if person != context.me] or people[:1]
    if len(people) > 1:
        raise SecondPerson
    if stray and not people and not everyone:
        raise UnknownPerson(stray)
    if amount:
        amount.figure.check()
    return PaymentReading(
        people[0] if people else None,
        amount.figure if amount else None,
        currency_of(signs, context),
        everyone and not people,
    )


def _is_filler(line: Line, at: int) -> bool:
    return any(line.after(term, at) for term in (Term.FILLER, Term.PAID, Term.I_PAID, Term.AND))


def _whole_word(line: Line, at: int) -> str:
    start, end = at, at + 1
    while line.continues(start):
        start -= 1
    while line.continues(end):
        end += 1
    return line.quote(start, end)
