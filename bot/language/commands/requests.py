"""Which command is meant by a message that starts with the bot's name, or by a mistyped command."""

import re
from collections.abc import Collection
from dataclasses import dataclass
from difflib import get_close_matches

from bot.language.text.line import TokenLine
from bot.language.text.typed import Typed
from bot.language.text.vocabulary import ENGLISH, RequestWord, Talk, Term, by_word

# What a question or a message with no amount is about. The first that it has a word of wins.
_TOPICS = ("help", "why", "settle", "balance", "stats", "history", "members", "export", "settings")
# An expense's sentence can start with these, and its reader tells which kind it is.
_OPEN_A_SENTENCE = {"/paid", "/received", "/owe", "/lent", "/spent", "/split"}
_COMMAND = re.compile(r"(/[a-z]+)(\w*)(?:@\w+)?(?!\w)", re.ASCII | re.IGNORECASE)
_NUMBER = re.compile(r"[#№]?\s*\d+")
_TWO_TYPOS_FROM = 9


@dataclass(frozen=True, slots=True)
class Request:
    command: str
    typed: Typed
    # Else it is offered, and runs after a tap.
    is_sure: bool = True
    # Another command that the text may be for. The text then keeps its first word.
    otherwise: str = ""
    # In reply to a card or a prompt, the text is about that instead.
    may_be_reply: bool = False


def read_request(typed: Typed, commands: Collection[str], language: str) -> Request | None:
    """`typed` follows the bot's name. None if it asks for nothing that is known."""
    if found := _COMMAND.match(typed.text):
        if (command := (found[1] + found[2]).lower()) in commands:
            return Request(command, typed.cut(found.end()))
        return misspelt_command(typed, commands, language, is_ours=True)

    words = TokenLine.in_language(typed, language)
    start = words.skip_all(0, Talk.POLITE)
    if start >= len(words):
        is_greeting = words.has(Talk.POLITE)
        return Request("/start" if is_greeting else "/help", Typed(""), may_be_reply=not typed.text)
    if request := _ordered(words, start) or _by_topic(words, start):
        return request

    is_question = words.is_question(start) or words.after(RequestWord.WHETHER, start)
    has_amount = _has_digits(words) or any(
        words.after(Term.NUMBER_WORD, at) and not words.after(Talk.FILLER, at)
        for at in range(len(words))
    )
    first, rest = f"/{words[start].key}", words.rest(start + 1)
    if first in commands and first not in _OPEN_A_SENTENCE:
        if not rest.text:
            return Request(first, rest)
        if has_amount and not is_question:
            return Request(first, words.rest(start), is_sure=False, otherwise="/add")
        if not is_question:
            return Request(first, rest, is_sure=False)
    if is_question:
        return None
    if words.longest(start, Talk.OPENER, Talk.CORRECTING):
        return Request("/edit", words.rest(start), may_be_reply=True)
    is_expense = has_amount or words.has(Term.PAID, Term.I_PAID)
    return Request("/add", words.rest(start), may_be_reply=True) if is_expense else None


def says(typed: Typed, language: str, *terms: str, anywhere: bool = False) -> bool:
    """Whether the text has one of the terms and, unless `anywhere`, only politeness beside it."""
    words = TokenLine.in_language(typed, language)
    return words.has(*terms) and (anywhere or words.has_only(0, *terms, Talk.POLITE, Talk.THANKS))


def misspelt_command(
    typed: Typed, commands: Collection[str], language: str, *, is_ours: bool
) -> Request | None:
    """`typed` starts with an unknown command. One that may be another bot's must be very close."""
    if not (found := _COMMAND.match(typed.text)):
        return None
    letters, tail = found[1].lower(), found[2]
    if letters in commands and tail.lstrip("_").isdecimal():
        return Request(letters, typed.cut(found.end() - len(tail.lstrip("_"))), is_sure=False)

    word = letters + tail.lower()
    synonym = by_word("commands", ENGLISH, language).get(word[1:])
    nearest = [f"/{synonym}"] if synonym else []
    ranked = get_close_matches(word, commands, n=len(commands), cutoff=0.7)
    nearest += [command for command in ranked if is_ours or _is_typo(word[1:], command[1:])]
    return Request(nearest[0], typed.cut(found.end()), is_sure=False) if nearest else None


def _ordered(words: TokenLine, start: int) -> Request | None:
    """What a verb at the start asks for."""
    if (end := words.after(RequestWord.UNDO, start)) and words.has_only(end, Talk.POLITE):
        return Request("/undo", Typed(""))
    if (end := words.after(RequestWord.JOIN, start)) and words.has_only(end, Talk.POLITE):
        return Request("/join", Typed(""))
    for command in ("erase", "forgetme"):
        if (end := words.after(f"erasure.{command}", start)) and words.has_only(end, Talk.POLITE):
            return Request(f"/{command}", Typed(""))
    if end := words.after(RequestWord.NUDGE, start):
        return Request("/nudge", words.rest(end))
    if end := words.after(RequestWord.ADD, start):
        # `Add Dev to the pizza`.
        if words.has(RequestWord.INTO) and not _has_digits(words):
            return Request("/edit", words.rest(start), may_be_reply=True)
        rest = words.rest(end)
        return Request("/add", rest.cut(0, len(rest.text.rstrip("?"))), may_be_reply=True)
    if not (end := words.longest(start, RequestWord.EDIT, RequestWord.VOID)):
        return None

    rest = words.rest(end)
    if words.after(RequestWord.VOID, start) and _NUMBER.fullmatch(rest.text):
        return Request("/void", rest)
    if words.after(RequestWord.EDIT, start) and _NUMBER.match(rest.text):
        # The number of `change 30 to 45` may be an amount.
        is_marked = not rest.text[0].isdecimal()
        is_sure = is_marked or words[start].key == "edit"
        return Request("/edit", rest, is_sure, may_be_reply=not is_marked)
    # `remove` may be about a person, so the reader of corrections gets the verb too.
    return Request("/edit", words.rest(start), may_be_reply=True)


def _by_topic(words: TokenLine, start: int) -> Request | None:
    is_question = words.is_question(start) or words.after(RequestWord.WHETHER, start)
    if not is_question and (_has_digits(words) or words.has(Term.PAID, Term.I_PAID)):
        return None
    topic = next((each for each in _TOPICS if words.has(f"topic.{each}")), None)
    is_search = topic == words[start].key == "history" and not is_question
    return (
        Request(f"/{topic}", words.rest(start + 1) if is_search else Typed("")) if topic else None
    )


def _has_digits(words: TokenLine) -> bool:
    return any(words[at].is_number for at in range(len(words)))


def _is_typo(typed: str, known: str) -> bool:
    """A letter added, missing, wrong or swapped; two in a long word. /kill is not /bill, though."""
    allowed = 2 if len(known) >= _TWO_TYPOS_FROM else 1
    starts_alike = typed[0] == known[0] or sorted(typed) == sorted(known)
    return starts_alike and _is_within(typed, known, allowed)


def _is_within(one: str, other: str, edits: int) -> bool:
    while one and other and one[0] == other[0]:
        one, other = one[1:], other[1:]
    if one == other or not edits:
        return one == other
    edited = [(one[1:], other), (one, other[1:]), (one[1:], other[1:])]
    edited.append((one[1:2] + one[:1] + one[2:], other))
    return any(_is_within(*pair, edits - 1) for pair in edited)
