"""What a chat message said, kept so that an edit of it changes only what was edited."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace

from domain.model.text import one_line

# What one line said, by topic, such as "amount". A topic that it left out is missing.
Wording = Mapping[str, str]


@dataclass(frozen=True, slots=True)
class StatedLine:
    wording: Wording
    # Of its expense, once that is recorded.
    number: int | None = None


@dataclass(frozen=True, slots=True)
class Statement:
    origin: str
    text: str
    # Empty for a message that only corrected an expense.
    lines: tuple[StatedLine, ...]
    # The code that a bare amount stood for when it was first sent.
    currency: str | None
    # To the questions that it raised.
    answers: Mapping[str, str]
    # Of the reply that completed it.
    reply_origin: str | None = None

    @property
    def numbers(self) -> list[int]:
        return [line.number for line in self.lines if line.number]

    def numbered(self, new_numbers: Iterator[int]) -> "Statement":
        lines = (replace(line, number=line.number or next(new_numbers)) for line in self.lines)
        return replace(self, lines=tuple(lines))

    def earlier_lines(self, edited: Sequence[Wording]) -> list[StatedLine | None]:
        """For each line of an edit, the line that it was. None for one that is new."""
        if len(self.lines) == len(edited) == 1:
            return [*self.lines]
        found: list[StatedLine | None] = [None] * len(edited)
        free = list(self.lines)
        for topic in (None, "title", "amount"):
            for place, wording in enumerate(edited):
                if found[place] is None:
                    alike = (line for line in free if _agree(line.wording, wording, topic))
                    if line := next(alike, None):
                        found[place] = line
                        free.remove(line)
        return found


def storable(text: str) -> str:
    return "\n".join(filter(None, map(one_line, text.splitlines())))


def _agree(one: Wording, other: Wording, topic: str | None) -> bool:
    return one == other if topic is None else topic in one and one[topic] == other.get(topic)
