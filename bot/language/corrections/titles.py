"""Finding an expense's title in a message about it."""

from bot.language.text.line import TokenLine
from bot.language.text.tokens import keys_of
from bot.language.text.typed import ParseContext, Typed
from bot.language.text.vocabulary import Term
from bot.language.values.name_scanner import NameScanner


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
