"""Which command is meant by a message that starts with the bot's name, or by a mistyped command."""

import re
from collections.abc import Collection
from dataclasses import dataclass
from difflib import get_close_matches
from enum import StrEnum

from bot.parsing.phrases import Phrases, Talk
from bot.parsing.tokens import Kind
from bot.parsing.typed import Typed
from bot.parsing.vocabulary import Term, by_word
from bot.parsing.word_files import ENGLISH


class Ask(StrEnum):
    """Words of a request."""

    ADD = "request.add"
    EDIT = "request.edit"
    VOID = "request.void"
    UNDO = "request.undo"
    NUDGE = "request.nudge"
    # After /undo: `that`, `the last one`.
    LAST = "request.last"
    MONEY_BACK = "request.money_back"
    # What the recipient of a payment types instead of tapping its button.
    ARRIVED = "request.arrived"


# What a question or a message with no amount is about. The first that it has a word of wins.
_TOPICS = ("help", "why", "settle", "balance", "stats", "history", "members", "export", "settings")
# An expense's sentence can start with these, and its reader tells which kind it is.
_OPEN_A_SENTENCE = {"/paid", "/received", "/owe", "/lent", "/spent", "/split"}
_COMMAND = re.compile(r"(/[a-z]+)(\w*)(?:@\w+)?(?!\w)", re.ASCII | re.IGNORECASE)
_NUMBER = re.compile(r"[#№]?\s*\d+")
_TWO_SLIPS_FROM = 9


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

    words = Phrases.in_language(typed, language)
    start = words.skip_all(0, Talk.POLITE)
    if start >= len(words):
        return None if typed.text else Request("/help", typed)
    if request := _ordered(words, start):
        return request

    has_digits = any(words[at].kind is Kind.NUMBER for at in range(len(words)))
    has_amount = has_digits or words.has(Term.NUMBER_WORD)
    first, rest = f"/{words[start].key}", words.rest(start + 1)
    is_question = words.is_question(start)
    if is_question or not has_digits:
        if not is_question and words.has(Term.PAID, Term.I_PAID):
            return Request("/add", words.rest(start), may_be_reply=True)
        if topic := next((each for each in _TOPICS if words.has(f"topic.{each}")), None):
            is_search = first == "/history" and not is_question
            return Request(f"/{topic}", rest if is_search else Typed(""))
    if first in commands and first not in _OPEN_A_SENTENCE:
        if not rest.text:
            return Request(first, rest)
        if has_amount and not is_question:
            return Request(first, words.rest(start), is_sure=False, otherwise="/add")
        if not is_question:
            return Request(first, rest, is_sure=False)
    if is_question:
        return None
    if words.after(Talk.CORRECTING, start):
        return Request("/edit", words.rest(start), may_be_reply=True)
    return Request("/add", words.rest(start), may_be_reply=True) if has_amount else None


def says(typed: Typed, language: str, *terms: str, anywhere: bool = False) -> bool:
    """Whether the text has one of the terms and, unless `anywhere`, only politeness beside it."""
    words = Phrases.in_language(typed, language)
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
    nearest += [command for command in ranked if is_ours or _is_slip(word[1:], command[1:])]
    return Request(nearest[0], typed.cut(found.end()), is_sure=False) if nearest else None


def _ordered(words: Phrases, start: int) -> Request | None:
    """What a verb at the start asks for."""
    if (end := words.after(Ask.UNDO, start)) and words.has_only(end, Talk.POLITE):
        return Request("/undo", Typed(""))
    if end := words.after(Ask.ADD, start):
        return Request("/add", words.rest(end), may_be_reply=True)
    if end := words.after(Ask.NUDGE, start):
        return Request("/nudge", words.rest(end))
    if end := words.after(Ask.EDIT, start):
        return Request("/edit", words.rest(end), may_be_reply=words[end].key != "#")
    if end := words.after(Ask.VOID, start):
        if _NUMBER.fullmatch((rest := words.rest(end)).text):
            return Request("/void", rest)
        # What is to go may be a person, so the reader of corrections gets the verb too.
        return Request("/edit", words.rest(start), may_be_reply=True)
    return None


def _is_slip(typed: str, known: str) -> bool:
    """A letter added, missing, wrong or swapped; two in a long word. /kill is not /bill, though."""
    allowed = 2 if len(known) >= _TWO_SLIPS_FROM else 1
    starts_alike = typed[0] == known[0] or sorted(typed) == sorted(known)
    return starts_alike and _within(typed, known, allowed)


def _within(one: str, other: str, slips: int) -> bool:
    while one and other and one[0] == other[0]:
        one, other = one[1:], other[1:]
    if one == other or not slips:
        return one == other
    mended = [(one[1:], other), (one, other[1:]), (one[1:], other[1:])]
    mended.append((one[1:2] + one[:1] + one[2:], other))
    return any(_within(*pair, slips - 1) for pair in mended)
