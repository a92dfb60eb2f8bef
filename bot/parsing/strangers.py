"""Whether a word that is nobody's name may still be meant as one, and so must be asked about."""

from bot.parsing.categories import suggest_category
from bot.parsing.currencies import scan_sign
from bot.parsing.directory import Directory
from bot.parsing.expense_dates import ExpenseDates
from bot.parsing.line import Line
from bot.parsing.parts import scan_part
from bot.parsing.tokens import Kind
from bot.parsing.vocabulary import Term

_MOST_WORDS = 3
_KEYWORDS = (Term.WITH, Term.FOR, Term.EXCEPT, Term.BY, Term.PAID_BY, Term.PAYER)
_GRAMMAR = (
    *_KEYWORDS, Term.BUT, Term.PAID, Term.I_PAID, Term.ALL, Term.AND, Term.EACH, Term.FILLER,
    Term.TOMORROW,
)  # fmt: skip


class Strangers:
    def __init__(self, line: Line, directory: Directory, dates: ExpenseDates) -> None:
        self._line = line
        self._directory = directory
        self._dates = dates

    def scan(self, at: int) -> int:
        """Where a word that could be a name ends, else 0. `Gus Kay` is one name."""
        end = self._scan_word(at)
        for _ in range(_MOST_WORDS - 1):
            if end and self.is_capitalised(at) and self.is_capitalised(end):
                end = self._scan_word(end) or end
        return end

    def is_capitalised(self, at: int) -> bool:
        token = self._line[at]
        return token.kind is Kind.WORD and self._line.quote(at, at + 1).istitle()

    def is_listed(self, end: int) -> bool:
        """Whether a part or another person follows the name that ends here."""
        return self._has_part(end) or self._directory.scan_next(end) is not None

    def is_joined(self, end: int) -> bool:
        """Whether `and` follows the name that ends here."""
        return bool(self._line.after(Term.AND, end + (self._line[end].key == ",")))

    def may_open_list(self, keyword: Term, start: int, end: int) -> bool:
        """`by Gus` and `for gus and @ben` may; `with cheese` and `for Mom` are titles."""
        if keyword is Term.PAID_BY or self._has_part(end):
            return True
        if keyword is Term.PAYER:
            # `pagou Gus` and `оплата: Gus`, but not `оплата Netflix`.
            is_led = self._line[start - 1].key == ":" or self._line.after(Term.PAID, start - 1)
            return bool(is_led) and self.is_capitalised(start)
        seldom_in_titles = keyword in (Term.WITH, Term.EXCEPT)
        is_followed = self._directory.scan_next(end) is not None
        if self.is_capitalised(start):
            is_payer = keyword is Term.BY and self._is_last_name(start, end)
            is_listed = is_followed or self._is_paired(start, end)
            return seldom_in_titles or is_payer or is_listed or bool(self._directory.similar(start))
        if is_followed and self._directory.after_separators(end) > end:
            return True
        # `sheets for bed` is near Ben by chance.
        is_telling = seldom_in_titles or len(self._line[start].key) > 3
        return is_telling and bool(self._directory.similar(start))

    def may_extend_list(self, list_end: int, start: int, end: int, *, title_seen: bool) -> bool:
        """Whether a word after a list's last name could be one more, rather than the title."""
        if self.is_joined(list_end) or self.is_listed(end) or self._directory.similar(start):
            return True
        goes_on = self._line.after(Term.FILLER, end) or self._scan_word(end)
        in_row = start > list_end or self.is_capitalised(start)
        return title_seen and (in_row or not goes_on or self._dates.scan_sure(end) is not None)

    def _is_paired(self, start: int, end: int) -> bool:
        """`Gus and Hal` or `Gus, Hal`, but not `July and August`."""
        other = self._directory.after_separators(end)
        is_pair = other > end and self.is_capitalised(other) and bool(self.scan(other))
        return is_pair and not self._is_calendar_word(start)

    def _is_calendar_word(self, at: int) -> bool:
        key, vocabulary = self._line[at].key, self._line.vocabulary
        return key in vocabulary.months or key in vocabulary.weekdays

    def _is_last_name(self, start: int, end: int) -> bool:
        """No more of the title follows, as it does in `by Uber driver`."""
        line = self._line
        if self._is_calendar_word(start):
            return False
        opens_list = any(line.after(term, end) for term in _KEYWORDS)
        return line[end].kind is not Kind.WORD or opens_list or bool(self._dates.scan_sure(end))

    def _has_part(self, end: int) -> bool:
        return scan_part(self._line, end, amount_seen=False) is not None

    def _scan_word(self, at: int) -> int:
        line = self._line
        if line[at].kind is not Kind.WORD or line[at].key.endswith("'s"):
            return 0
        end = at + 1
        while line.continues(end):
            end += 1
        is_other = (
            any(line.after(term, at) for term in _GRAMMAR)
            or self._directory.scan(at)
            or self._dates.scan_sure(at)
            or (
                not self.is_capitalised(at)
                and suggest_category(line[at].key, line.context.language)
            )
            or (line[at].key in line.vocabulary.months and line[end].kind is Kind.NUMBER)
            or (scan_sign(line, at) and line[at + 1].kind is Kind.NUMBER)
        )
        return 0 if is_other else end
