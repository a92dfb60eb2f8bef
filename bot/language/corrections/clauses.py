"""What a correction asks for, and what each kind of clause in `corrections.toml` adds to that."""

from collections.abc import Sequence
from dataclasses import replace

from bot.language.commands.expense import read_correction
from bot.language.text.line import Phrases
from bot.language.text.patterns import Clause
from bot.language.text.typed import Typed
from bot.language.text.unreadable import TitleTooLong
from bot.language.text.vocabulary import Term
from bot.language.values.amounts import read_number
from bot.language.values.currencies import currency_of
from bot.language.values.directory import Directory, Named
from domain.core.model import limits
from domain.core.model.members import Person
from domain.core.model.text import one_line
from domain.expenses.model.readings import Correction, ExpenseReading, Verb
from domain.expenses.model.splits import Portion


def correction_of(clauses: Sequence[Clause], rest: ExpenseReading, line: Phrases) -> Correction:
    """`rest` is what the text says beside these clauses."""
    correction = Correction(stated=rest)
    # `Ben pays double` implies the others. They are those who share it now, not the whole group.
    if rest.everyone and rest.sharers and not (rest.excluded or line.has(Term.ALL)):
        unshared = replace(rest, everyone=False, sharers=())
        correction = Correction(stated=unshared, portions=rest.sharers)
    # A contrast depends on what else is said, so it comes last.
    for clause in sorted(clauses, key=lambda each: each.kind.endswith("not")):
        correction = _applied(clause, correction, line)
    if correction.verb is Verb.REPAY and len(clauses) > 1:
        return Correction(Verb.COMPLAIN)
    says_more = replace(correction, verb=None) != Correction()
    is_overtaken = says_more and correction.verb in (Verb.COMPLAIN, Verb.VOID, Verb.RESTORE)
    if is_overtaken and correction.verb is not Verb.COMPLAIN:
        return Correction(Verb.COMPLAIN)
    return replace(correction, verb=None) if is_overtaken else correction


def _applied(clause: Clause, so_far: Correction, line: Phrases) -> Correction:
    context, directory, stated = line.context, Directory(line), so_far.stated
    people, others = _people(directory, clause.people), _people(directory, clause.others)
    amount = clause.amount.money(context.currency, context) if clause.amount else None
    percent = read_number(clause.percent, context) if clause.percent else None
    portions = tuple(map(Portion, people))
    match clause.kind.removeprefix("maybe."):
        case "add":
            return replace(so_far, added=so_far.added + (people or (context.me,)))
        case "not" if stated.payers:
            return so_far
        case "remove" | "not":
            return replace(so_far, removed=so_far.removed + (people or (context.me,)))
        case "swap" if len(people) == len(others) == 1:
            return replace(so_far, swapped=(people[0], others[0]))
        case "swap":
            return replace(so_far, added=people, removed=others)
        case "part" if amount:
            return replace(so_far, parts=(*so_far.parts, *((who, amount) for who in people)))
        case "more":
            return replace(so_far, more=amount, more_percent=percent)
        case "less":
            return replace(so_far, more=amount and -amount, more_percent=percent and -percent)
        case "currency" if clause.currency:
            return replace(so_far, currency=currency_of((clause.currency,), context))
        case "equally":
            return replace(so_far, equally=True)
        case "reverse":
            return replace(so_far, reversed=True)
        case "repay":
            stated = replace(stated, amount=amount or stated.amount)
            payers, recipient = people or (context.me,), next(iter(others), None)
            return Correction(Verb.REPAY, stated, repaid_by=payers, repaid_to=recipient)
        # `Заплатил Ане` is "I paid Аня".
        case "payer" if people and directory.is_declined(clause.people[0].start):
            return Correction(Verb.REPAY, repaid_by=(context.me,), repaid_to=people[0])
        case "payer":
            me: Portion[Person] = Portion(context.me)
            stated = replace(stated, payers=portions or (me,), amount=amount or stated.amount)
        case "everyone":
            stated = replace(stated, everyone=True)
        case "only":
            stated = replace(stated, sharers=portions)
        case "amount":
            stated = replace(stated, amount=amount)
        case "each":
            stated = replace(stated, per_head=amount)
        case "title":
            stated = replace(stated, title=_title(clause.text))
        case "category":
            tag = Typed("#" + "-".join(clause.text.lstrip("#").split()))
            stated = replace(stated, category=read_correction(tag, context).category)
        case verb:
            return replace(so_far, verb=Verb(verb))
    return replace(so_far, stated=stated)


def _people(directory: Directory, names: Sequence[Named]) -> tuple[Person, ...]:
    found = (person for named in names for person in directory.people(named))
    return tuple(dict.fromkeys(found))


def _title(text: str) -> str:
    if len(title := one_line(text)) > limits.TITLE_CHARACTERS:
        raise TitleTooLong
    return title
