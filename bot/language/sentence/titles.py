"""The title of an expense: what no phrase took, as it was typed."""

import re

from bot.language.sentence.choices import Branch
from bot.language.text.tokens import Kind
from bot.language.text.unreadable import TitleTooLong
from domain.core.model import limits
from domain.core.model.text import one_line

# Joins the lines of one expense. It reads as a semicolon, and nobody types it.
LINE_BREAK = "\N{SMALL SEMICOLON}"
# Marks that only set the title off from what stood beside it.
_LOOSE_ENDS = " ,;:-–—=/|•·*+&"
_EMPTIED_BRACKETS = re.compile(r"\(\s*\)|\[\s*\]")
_BEFORE_A_MARK = re.compile(r" (?=[,;:] )")


def title_of(branch: Branch) -> str:
    line, taken = branch.line, branch.cover.taken() - branch.kept
    runs: list[list[int]] = []
    for at in line.untaken():
        if at in taken:
            continue
        if runs and runs[-1][1] == at:
            runs[-1][1] += 1
        else:
            runs.append([at, at + 1])

    pieces: list[str] = []
    for start, end in runs:
        piece = line.quote(*_trimmed(branch, start, end, is_first=not pieces))
        piece = piece.replace(f":{LINE_BREAK}", ":").replace(LINE_BREAK, ",")
        if piece.strip(_LOOSE_ENDS + ".!?"):
            pieces.append(piece)
    title = one_line(_EMPTIED_BRACKETS.sub("", " ".join(pieces)))
    title = _BEFORE_A_MARK.sub("", title).strip(_LOOSE_ENDS).removeprefix(". ")
    if len(title) > limits.TITLE_CHARACTERS:
        raise TitleTooLong
    return title


def _trimmed(branch: Branch, start: int, end: int, *, is_first: bool) -> tuple[int, int]:
    """Without the small words that only joined it to a phrase, like the `for` of `30 for pizza`."""
    line, after = branch.sentence.line, branch.sentence.matcher.after
    words = [at for at in range(start, end) if line[at].kind is not Kind.MARK]
    names_people = any(phrase.people for phrase in branch.cover.phrases)
    is_small = all(after("small_word", at) and line.quote(at, at + 1).islower() for at in words)
    if words and is_small and (names_people or not is_first or after("link", words[0])):
        return start, start
    # A capital keeps the `De` of `30 De Beers`.
    if is_first and start > 0:
        for name in ("link", "article"):
            following = after(name, start)
            if start < following < end and line.quote(start, following).islower():
                start = following
    while end < len(line) and end - 1 > start and not line.continues(end - 1):
        if not any(after(name, end - 1) == end for name in ("link", "article", "and", "comma")):
            break
        end -= 1
    return start, end
