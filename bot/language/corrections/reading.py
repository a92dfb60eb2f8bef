"""Reading a correction of an expense, typed after /edit or in reply to its card.

Instructions such as `remove Cleo` are taken out first, and what is left is read like an expense.
After /edit, left-over words are a new title unless one of them is an instruction's. In a reply they
are the friends' own talk: they never become a title, and with them nothing is changed unasked.
"""

from collections.abc import Collection
from dataclasses import dataclass, replace

from bot.language.corrections.clauses import ARTICLE
from bot.language.corrections.hints import read_hints
from bot.language.corrections.segments import CorrectionText
from bot.language.sentence.message import WhichReading, read_correction
from bot.language.text.ambiguities import Ambiguous
from bot.language.text.line import TokenLine
from bot.language.text.tokens import keys_of
from bot.language.text.typed import ParseContext, Typed
from bot.language.text.unreadable import NothingToChange
from bot.language.text.vocabulary import RequestWord, Talk, Term
from bot.language.values.name_scanner import NameScanner
from domain.core.model.money import Money
from domain.core.model.refusals import Refusal
from domain.core.model.text import one_line
from domain.expenses.model.readings import Correction, CorrectionVerb, ExpenseReading
from domain.expenses.model.splits import Portion

_NO_READING = ExpenseReading()


@dataclass(frozen=True, slots=True)
class Candidates:
    """The likeliest first. With none, the text is no correction."""

    corrections: tuple[Correction, ...] = ()
    is_sure: bool = False


def read_edit(typed: Typed, context: ParseContext) -> Candidates:
    """The text of an /edit. The context's currency should be that of the expense."""
    text = CorrectionText(typed, context)
    is_plain = not (text.clauses or text.opener_length or text.has_instruction_word)
    if is_plain and (text.has_unknown_word or not text.rest.text):
        is_just_talk = not text.rest.text and any(map(str.isalpha, typed.text))
        is_sure = not (is_just_talk or text.asks or text.opens_with_instruction_word)
        return Candidates((Correction(stated=read_correction(typed, context)),), is_sure)
    renamed = Correction(stated=ExpenseReading(title=one_line(typed.text)))
    if text.has_instruction_word and text.has_unknown_word:
        return Candidates(_distinct(_most_of(text, context), renamed))

    rest = read_correction(text.rest, context) if text.rest.text else _NO_READING
    whole = text.correction(rest)
    if whole == Correction():
        raise NothingToChange
    if not rest.title:
        return Candidates((whole,), text.is_sure and not text.asks)
    if whole != Correction(stated=ExpenseReading(title=rest.title)):
        return Candidates(_distinct(text.correction(replace(rest, title="")), whole))
    # `Change it to pasta` names a title, whereas `change of tyres` may be one.
    if text.opener_length > 1 and not (text.asks or text.has_instruction_word):
        return Candidates((whole,), is_sure=True)
    return Candidates(_distinct(whole, renamed))


def read_reply(typed: Typed, context: ParseContext) -> Candidates:
    """A reply to a card, which is most often just talk."""
    text = CorrectionText(typed, context)
    if text.is_talk or (text.asks and not text.is_polite_request):
        return Candidates()
    # `Ben paid 10` may well be his share.
    may_be_share = any(clause.kind == "payer" and clause.amount for clause in text.clauses)
    is_sure = text.is_sure and not (text.asks or may_be_share)
    # `So that's 10 each` is someone doing the sum.
    if [clause.kind for clause in text.clauses] == ["each"] and not text.opener_length:
        return Candidates()

    is_marked = bool(text.clauses or text.opener_length or text.opens_with_keyword)
    if not is_marked and text.opens_with_amount_and_keyword:
        # Like a bare amount, it is shown first.
        is_marked, is_sure = True, False
    if text.has_unknown_word or not (is_marked and text.states_something):
        is_meant = text.is_an_order or text.opens_with_keyword
        if corrections := _distinct(_most_of(text, context, reads_rest=is_meant)):
            return Candidates(corrections, is_sure and not text.rest.text)
        return Candidates((Correction(CorrectionVerb.COMPLAIN),) if text.is_an_order else ())

    rest = read_correction(text.rest, context)
    whole = text.correction(replace(rest, title=""))
    if rest.with_payer and all(portion == Portion(portion.who) for portion in rest.sharers):
        # `With Dev` may add him, or leave only him and the payer.
        plain = replace(rest, title="", sharers=(), with_payer=False)
        added = (*whole.added, *(portion.who for portion in rest.sharers))
        return Candidates(_distinct(replace(text.correction(plain), added=added), whole))
    return Candidates(_distinct(whole), is_sure and not rest.title)


def hinted(
    typed: Typed, context: ParseContext, total: Money, shown: Collection[Money]
) -> Candidates:
    """What to ask about a reply in which `read_reply` found nothing."""
    hints = read_hints(typed, context, shown)
    if amount := hints.likely_total(abs(total)):
        return Candidates((Correction(stated=ExpenseReading(amount=amount)),))
    return Candidates((Correction(CorrectionVerb.COMPLAIN),) if hints else ())


def is_filler(typed: Typed, title: str, context: ParseContext) -> bool:
    """Whether it adds nothing to `/void 12`, as `this one, please` or the title do."""
    line = TokenLine(without_title(typed, title, context) or typed, context)
    return line.has_only(
        0, Talk.FILLER, Talk.POLITE, Talk.THANKS, Talk.CORRECTING, ARTICLE, RequestWord.LAST
    )


def _most_of(text: CorrectionText, context: ParseContext, *, reads_rest: bool = True) -> Correction:
    """What a text says for certain, where it has words that this reader does not know."""
    if reads_rest and text.rest.text:
        # The reader of expenses knows more of them, as in `Ben pays double`.
        try:
            if not (rest := read_correction(text.rest, context)).title:
                return text.correction(rest)
        except WhichReading as question:
            if not question.readings[0][0].title:
                raise
        except (Refusal, Ambiguous):
            pass
    return text.correction(ExpenseReading(amount=text.likely_amount()))


def _distinct(*corrections: Correction) -> tuple[Correction, ...]:
    return tuple(each for each in dict.fromkeys(corrections) if each != Correction())


def without_title(typed: Typed, title: str, context: ParseContext) -> Typed | None:
    """The text with the first run of the title's words blanked out. None if it has none of them.

    Names, numbers and the grammar's words stay, since they may be what is being corrected.
    """
    line, words = TokenLine(typed, context), set(keys_of(title))
    scanner = NameScanner(line)

    def is_title(at: int) -> bool:
        key = line[at].key
        is_plain = line[at].is_word and not scanner.scan(at)
        return is_plain and key in words and not line.longest(at, *Term, "correction.instruction")

    start = next((at for at in range(len(line)) if is_title(at)), None)
    if start is None:
        return None
    # The 3 of `it was 3 pizzas` counts them, and must not be left to read as the amount.
    if line[start - 1].is_number:
        return typed
    end = start
    while is_title(end + 1):
        end += 1
    return blanked(typed, line[start].start, line[end].end)


def blanked(typed: Typed, start: int, end: int) -> Typed:
    """With spaces between the two offsets, so that picked mentions keep their places."""
    return Typed(typed.text[:start].ljust(end) + typed.text[end:], typed.picks).cut(0)
