"""Splits a correction into its clauses and the rest, and tells it from ordinary talk."""

import re
from dataclasses import replace
from enum import StrEnum

from bot.language.corrections.clauses import ARTICLE, Clause, ClauseMatcher, correction_of
from bot.language.text.line import TokenLine
from bot.language.text.tokens import TokenKind
from bot.language.text.typed import ParseContext, Typed
from bot.language.text.vocabulary import RequestWord, Talk, Term
from bot.language.values.amounts import scan_amount
from bot.language.values.currencies import scan_sign
from bot.language.values.name_scanner import NameScanner
from domain.core.model.money import Money
from domain.expenses.model.readings import Correction, ExpenseReading

_POSSESSIVE = re.compile(r"(?<=\w)['’]s(?= share| part)", re.IGNORECASE)
# Far more than any correction has. It bounds the matching, which tries each start of a list.
_MOST_TOKENS = 120
_SHORT_REPLY_TOKENS = 8
# A match this long is unlikely to be chance, so it counts even if other words follow it.
_LONG_CLAUSE_TOKENS = 3


class CorrectionWord(StrEnum):
    # A title with one of these is more likely an instruction that was not understood.
    INSTRUCTION = "correction.instruction"
    # A short reply that starts with one is meant for the bot, even if the rest is not understood.
    IMPERATIVE = "correction.imperative"
    # Talk that would otherwise read as a correction: `+1`, `me too`, `don't`.
    TALK = "correction.talk"
    # After a number, it shows that the number is no amount.
    UNIT = "correction.unit"
    # Before a number, it does the same: `at 8`.
    AT = "correction.at"


class CorrectionText:
    """A text cut into its instructions, the words that only join them, and the rest."""

    def __init__(self, typed: Typed, context: ParseContext) -> None:
        typed = replace(typed, text=_POSSESSIVE.sub("  ", typed.text))
        self._line = line = TokenLine(typed, context)
        self._scanner = NameScanner(line)
        self._matcher = ClauseMatcher(line, self._scanner)
        self.clauses: list[Clause] = []
        # The length in tokens of the longest opener, such as `it was`.
        self.opener_length = 0
        self._left: list[int] = []
        self._scan(takes_clauses=len(line) <= _MOST_TOKENS)
        if self._repeats_payer_or_total():
            # As in `Ben paid 20 and Cleo paid 10`, which is read whole.
            self.clauses, self._left = [], []
            self._scan(takes_clauses=False)
            self.opener_length = self.opener_length or 1

    @property
    def rest(self) -> Typed:
        """With blanks for all else, so that picked mentions keep their places."""
        line = self._line
        characters = [" "] * len(line.typed.text)
        for at in self._left:
            start, end = (
                line[at].start,
                line[at + 1].start if at + 1 in self._left else line[at].end,
            )
            characters[start:end] = line.typed.text[start:end]
        picks = tuple(pick for at in self._left if (pick := line[at].pick))
        return Typed("".join(characters), picks).cut(0)

    @property
    def is_sure(self) -> bool:
        return not any(
            clause.has_typo or clause.kind.startswith("maybe.") for clause in self.clauses
        )

    @property
    def asks(self) -> bool:
        line = self._line
        start = line.skip_all(0, Talk.POLITE, Talk.FILLER)
        # `Quem pagou foi o Ben` starts like a question.
        is_statement = any(clause.start <= start for clause in self.clauses)
        return line.is_question(len(line) if is_statement else start)

    @property
    def is_talk(self) -> bool:
        start = self._line.skip_all(0, Talk.POLITE, Talk.THANKS)
        end = self._line.after(CorrectionWord.TALK, start)
        return bool(end) and not any(
            clause.start == start < end < clause.end for clause in self.clauses
        )

    @property
    def is_an_order(self) -> bool:
        line = self._line
        start = line.skip_all(0, Talk.POLITE, Talk.CORRECTING)
        is_new_expense = line.after(RequestWord.ADD, start) and any(
            map(str.isdecimal, line.typed.text)
        )
        is_short = len(line) - start <= _SHORT_REPLY_TOKENS
        return (
            bool(line.after(CorrectionWord.IMPERATIVE, start)) and is_short and not is_new_expense
        )

    @property
    def is_polite_request(self) -> bool:
        """`Can you make it 45?`"""
        return self._line.has(Talk.REQUESTING)

    @property
    def has_instruction_word(self) -> bool:
        return self._line.has(
            CorrectionWord.INSTRUCTION, CorrectionWord.IMPERATIVE, among=self._left
        )

    @property
    def opens_with_instruction_word(self) -> bool:
        return bool(self._line.after(CorrectionWord.INSTRUCTION, 0))

    @property
    def has_unknown_word(self) -> bool:
        at = 0
        for place in self._left:
            if place >= at and self._line[place].is_word:
                at = self._end_of_known(place)
                if not at:
                    return True
        return False

    @property
    def opens_with_keyword(self) -> bool:
        """As `by Ben` does, and `fine by me` does not."""
        line = self._line
        start = line.skip_all(0, Talk.CORRECTING, Talk.FILLER)
        return line[start].kind is TokenKind.TAG or self._names_after_keyword(start)

    @property
    def opens_with_amount_and_keyword(self) -> bool:
        """As `45 paid by Ben` does. `15 for me` is more likely someone working out their share."""
        line = self._line
        amount = scan_amount(line, line.skip_all(0, Talk.CORRECTING, Talk.FILLER))
        return bool(
            amount
            and line.longest(amount.end, Term.BY, Term.PAID_BY, Term.EXCEPT)
            and self._names_after_keyword(amount.end)
        )

    @property
    def states_something(self) -> bool:
        """Whether the rest has a figure, a date, a tag, or a keyword before a name."""
        line = self._line
        if any(self._names_after_keyword(at) for at in self._left):
            return True
        if any(
            line[at].key == "/" or line.longest(at, CorrectionWord.UNIT, CorrectionWord.AT)
            for at in self._left
        ):
            return False
        return any(
            line[at].kind in (TokenKind.NUMBER, TokenKind.TAG)
            or line.longest(at, Term.TODAY, Term.YESTERDAY, Term.TWO_DAYS_AGO, Term.NUMBER_WORD)
            or line[at].key in line.vocabulary.weekdays
            for at in self._left
        )

    def likely_amount(self) -> Money | None:
        """An amount that is all the rest, or stands beside words such as `it was` or `actually`."""
        line = self._line
        amount = next(filter(None, (scan_amount(line, at) for at in self._left)), None)
        if amount is None or line.longest(amount.end, CorrectionWord.UNIT, Term.EACH):
            return None
        start, end = amount.start, amount.end
        is_time = any(line.after(CorrectionWord.AT, at) == start for at in range(start))
        # `10/10` is applause.
        if is_time or any(line[at].key == "/" for at in range(start, end)):
            return None
        hints = [line.longest(at, Talk.OPENER, Talk.CORRECTING) for at in range(start)]
        is_hinted = any(hint and line.skip_all(hint, Talk.FILLER) + 1 >= start for hint in hints)
        is_all = (self._left[0], self._left[-1]) == (start, end - 1)
        if is_all or is_hinted or line.after(Talk.CORRECTING, line.skip_all(end)):
            return amount.money(line.context.currency, line.context)
        return None

    def correction(self, rest: ExpenseReading) -> Correction:
        return correction_of(self.clauses, rest, self._line)

    def _scan(self, *, takes_clauses: bool) -> None:
        line, at = self._line, 0
        while at < len(line):
            is_between_clauses = not self._left or self._left[-1] < at - 1
            may_start = (
                is_between_clauses or line.is_decoration(at - 1) or line.after(Term.AND, at - 1)
            )
            if clause := takes_clauses and self._clause_at(at, bool(may_start)):
                self._trim_left()
                self.clauses.append(clause)
                at = clause.end
            elif is_between_clauses and (end := self._end_of_link(at)):
                if any(line.after(Talk.OPENER, start) == end for start in range(at, end)):
                    self.opener_length = max(self.opener_length, end - at)
                # The `only` of `it was only for Ben` is the clause's.
                inside = (self._clause_at(start, True) for start in range(at + 1, end))
                at = next((c.start for c in inside if takes_clauses and c and c.end > end), end)
            else:
                self._left.append(at)
                at += 1
        self._trim_left()

    def _clause_at(self, at: int, may_start_with_slot: bool) -> Clause | None:
        """A name or a number in the middle of other words does not start a clause."""
        line = self._line
        is_slot = self._scanner.scan(at) or not line[at].is_word
        if not may_start_with_slot and (is_slot or not line.after(CorrectionWord.INSTRUCTION, at)):
            return None
        found = [
            each for each in self._matcher.clauses_at(at) if not self._ends_with_next_subject(each)
        ]
        runs_on = (
            each
            for each in found
            if each.end - at >= _LONG_CLAUSE_TOKENS and not each.ends_with_slot
        )
        return next(filter(self._is_whole, found), None) or next(runs_on, None)

    def _ends_with_next_subject(self, clause: Clause) -> bool:
        """Whether its last name starts the next clause, as Ben does in `remove Cleo, Ben paid`."""
        names = (*clause.people, *clause.others)
        last = [each for each in names if each.start > clause.start and each.end == clause.end]
        return clause.kind != "payer" and any(
            other.end > clause.end
            and len(other.people) == 1
            and not other.kind.startswith("maybe.")
            for named in last
            for other in self._matcher.clauses_at(named.start)
        )

    def _is_whole(self, clause: Clause) -> bool:
        end = clause.end
        return bool(
            end >= len(self._line) or self._end_of_link(end) or self._matcher.clauses_at(end)
        )

    def _repeats_payer_or_total(self) -> bool:
        payers = [clause for clause in self.clauses if clause.kind == "payer"]
        totals = [each for each in self.clauses if each.amount and each.kind in ("payer", "amount")]
        has_figure = any(self._line[at].is_number for at in self._left)
        return len(payers) > 1 or len(totals) + bool(totals and has_figure) > 1

    def _end_of_link(self, at: int) -> int:
        line = self._line
        links = (Talk.OPENER, Talk.FILLER, Talk.POLITE, Talk.CORRECTING, Talk.THANKS, Term.AND)
        return line.longest(at, *links) or (line.is_decoration(at) and at + 1)

    def _trim_left(self) -> None:
        """Drops the linking words that the rest ends with."""
        line, left = self._line, self._left
        for start in left[-_MOST_TOKENS:]:
            if line.skip_all(start, Talk.FILLER, Talk.POLITE, Talk.THANKS, Term.AND) > left[-1]:
                del left[left.index(start) :]
                return

    def _names_after_keyword(self, at: int) -> bool:
        line = self._line
        keywords = (Term.FOR, Term.WITH, Term.EXCEPT, Term.BY, Term.PAID_BY)
        end = line.longest(at, *keywords) or line.after(Term.ALL, at)
        if end and line.after(Term.ALL, at):
            return bool(line.longest(end, Term.BUT, Term.EXCEPT))
        end = end and line.skip(ARTICLE, end)
        return bool(end and (self._scanner.scan(end) or line.after(Term.ALL, end)))

    def _end_of_known(self, at: int) -> int:
        """Where the name, currency or word of the grammar that starts here ends, else 0."""
        line, vocabulary = self._line, self._line.vocabulary
        if named := self._scanner.scan(at):
            return named.end
        if line[at].key in vocabulary.months or line[at].key in vocabulary.weekdays:
            return at + 1
        sign = scan_sign(line, at)
        is_suffix = line[at - 1].is_number and line[at].glued
        is_weight = line[at + 1].is_number and line[at + 1].glued
        known = line.longest(at, *Term, ARTICLE, Talk.FILLER)
        return known or (sign[1] if sign else (is_suffix or is_weight) and at + 1)
