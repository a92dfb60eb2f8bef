"""What follows /trip."""

from dataclasses import dataclass, field, replace

from bot.language.commands.instructions import (
    Verb,
    Word,
    after_start,
    asks_to_see,
    before_end,
    is_near_a_verb,
    read_value,
    split_at,
    tidied,
    without_leading,
)
from bot.language.commands.people import KEYWORDS, only_name, read_selection
from bot.language.text.line import TokenLine
from bot.language.text.typed import ParseContext, Typed
from bot.language.text.vocabulary import Term
from bot.language.values.amounts import read_currency
from bot.language.values.currencies import currency_of, scan_sign
from bot.language.values.date_candidates import scan_date, scan_range, scan_year
from bot.language.values.name_scanner import NameScanner
from domain.core.model.money import Currency
from domain.core.model.text import folded, one_line
from domain.people.model.members import Selection

_ENDING = (Verb.END, Verb.REMOVE, Verb.OFF)


@dataclass(frozen=True, slots=True)
class TripReading:
    # SHOW, END, UNDO, RESUME, RENAME, CREATE, or CHANGE for the running trip.
    verb: Verb
    name: str = ""
    currency: Currency | None = None
    travellers: Selection = field(default_factory=Selection)
    # The name holds something that may be meant otherwise.
    is_doubtful: bool = False


def read_trip(typed: Typed, context: ParseContext, known_names: list[str]) -> TripReading:
    """`known_names` are those of the group's trips."""
    # `Total eclipse` and `Como EUR` may be names.
    may_be_name = " " in typed.text and (typed.text[0].isupper() or _read_name(typed, context)[1])
    if typed.text[-1:] in ("", "?") or (asks_to_see(typed, context) and not may_be_name):
        return TripReading(Verb.SHOW)
    typed = tidied(typed, context)
    if not typed.text:
        return TripReading(Verb.SHOW)
    known = {"", *map(folded, known_names)}
    if reading := _read_instruction(typed, context, known):
        return reading

    verb, rest = after_start(typed, context, Verb.CREATE, Verb.CHANGE, Term.TRIP, Word.PLACE)
    is_title = verb is Verb.CREATE and typed.text[:1].isupper() and rest.text[:1].isupper()
    if verb and verb is not Word.PLACE and not is_title:
        typed = without_leading(rest, context, Term.TRIP, Word.TO)
    reading = _read_new(typed, context)
    if verb is Verb.CHANGE and reading.name:
        return replace(reading, verb=Verb.RENAME, is_doubtful=True)
    return reading if reading.name or verb is Verb.CREATE else replace(reading, verb=Verb.CHANGE)


def _read_instruction(typed: Typed, context: ParseContext, known: set[str]) -> TripReading | None:
    def name_in(text: Typed) -> str:
        text = before_end(text, context, Term.TODAY, Term.TRIP)[1]
        if folded(text.text) not in known:
            text = without_leading(text, context, Word.ARTICLE, Term.OF, Term.TRIP, Word.TO)
        return folded(text.text)

    verb, rest = after_start(typed, context, *Verb)
    if verb in (*_ENDING, Verb.UNDO, Verb.RESUME) and name_in(rest) in known:
        return TripReading(Verb.END if verb in _ENDING else Verb(verb), name_in(rest))
    if verb is Verb.RENAME:
        parts = split_at(rest, context, Word.TO)
        rest = parts[1] if parts and name_in(parts[0]) in known else rest
        return TripReading(Verb.RENAME, one_line(without_leading(rest, context, Word.TO).text))
    last, rest = before_end(typed, context, Verb.END, Verb.SHOW)
    if last and name_in(rest) in known:
        return TripReading(Verb(last), name_in(rest))
    if after_start(without_leading(typed, context, Verb.CHANGE), context, Word.CURRENCY)[0]:
        code = read_value(typed, context, Word.CURRENCY).text
        currency = read_currency(code, context) if code else None
        return TripReading(Verb.CHANGE if code else Verb.SHOW, currency=currency)
    return None


def _read_new(typed: Typed, context: ParseContext) -> TripReading:
    start = _start_of_people(TokenLine(typed, context))
    name, currency = _read_name(typed.cut(0, start), context)
    people = typed.cut(start)
    if people.text and not currency:
        last = people.text.split()[-1]
        if currency := _currency_in(last, context):
            people = before_end(people.cut(0, -len(last)), context, Word.COMES)[1]
    is_running = not (name or currency)
    travellers = read_selection(people, context, with_adds=is_running)
    # Names with no keyword never leave the speaker, or those already on the trip, at home.
    if travellers.only and not after_start(people, context, *KEYWORDS)[0]:
        named = (*travellers.only, *travellers.added)
        travellers = (
            replace(travellers, only=(context.me, *travellers.only))
            if name
            else replace(travellers, only=(), added=named)
        )
    is_doubtful = (not currency and only_name(Typed(name), context)) or _is_doubtful(name, context)
    return TripReading(Verb.CREATE, name, currency, travellers, bool(is_doubtful))


def _start_of_people(line: TokenLine) -> int:
    """A lone first name may be part of the name, as in `Visiting Ben`, or a city."""
    scanner = NameScanner(line)
    after_currency = False
    for at in range(len(line)):
        keyword, end = line.scan_any(at, *KEYWORDS)
        if line.continues(at):
            continue
        if keyword:
            following = line.scan_any(end, Word.ONLY, Term.WITH, Term.FOR, Word.ARTICLE)[1]
            is_sure = keyword is Term.EXCEPT or (at == 0 and keyword in (Verb.ADD, Verb.REMOVE))
            is_all = line.after(Term.ALL, following) or (
                keyword is Term.ALL and (line.ends_by(end) or line.longest(end, *KEYWORDS))
            )
            if is_sure or is_all or scanner.scan(following):
                return line[at].start
        elif named := scanner.scan(at) or (at == 0 and scanner.scan(line.skip(Word.ARTICLE, 0))):
            is_listed = scanner.scan_next(named.end) is not None
            has_verb = line.scan_any(named.end, Word.COMES, Word.GOES)[1] == len(line) > named.end
            is_last = line.ends_by(named.end) and after_currency
            if not named.is_name or is_listed or has_verb or is_last:
                return line[at].start
        elif at == 0:
            start = line.skip(Word.I_AM, 0)
            if line.scan_any(start, Word.COMES, Word.GOES)[1] == len(line) > start:
                return 0
        after_currency = after_currency or (at > 0 and scan_sign(line, at) is not None)
    return len(line.typed.text)


def _read_name(typed: Typed, context: ParseContext) -> tuple[str, Currency | None]:
    """A name with a currency at either end, or in capitals."""
    text = one_line(typed.text).strip(" ,:-–")
    words = text.split()
    in_capitals = (at for at, word in enumerate(words) if word.isupper() and not text.isupper())
    for at in dict.fromkeys((len(words) - 1, 0, *in_capitals)) if words else ():
        if currency := _currency_in(words[at], context):
            name = Typed(" ".join(words[:at] + words[at + 1 :]))
            name = before_end(name, context, Word.COMES, Word.TO, Word.CURRENCY)[1]
            return name.text.strip(" ,:-–"), currency
    return text, None


def _currency_in(word: str, context: ParseContext) -> Currency | None:
    line = TokenLine(Typed(word.strip("(),")), context)
    found = scan_sign(line, 0)
    return currency_of((found[0],), context) if found and line.ends_by(found[1]) else None


def _is_doubtful(name: str, context: ParseContext) -> bool:
    """Whether the name seems to hold an instruction, an amount or days. `End of term` does not."""
    line = TokenLine(Typed(name), context)
    verb, end = line.scan_any(0, *Verb)
    if verb and verb is not Verb.CREATE and not line.after(Term.OF, end):
        return True
    if name.islower() and (line.longest(0, *KEYWORDS, Term.PAUSE) or is_near_a_verb(name, context)):
        return True
    if line[0].is_number and not (scan_year(line, 0) or line.continues(1)):
        return True
    return any(
        scan_range(line, at)
        or line.after(Term.TOMORROW, at)
        or line.after(Term.NEXT, at)
        or (at and line.longest(at, Verb.END, Verb.REMOVE) and line.quote(at, at + 1).islower())
        or ((end := line.scan_any(at, Term.FROM, Term.UNTIL)[1]) > at and _is_a_day(line, end))
        for at in range(len(line))
    )


def _is_a_day(line: TokenLine, at: int) -> bool:
    candidate = scan_date(line, at)
    return candidate is not None and candidate.is_a_day
