"""Answers to the questions that release 0.1.0 asked. Old drafts and messages hold them."""

from bot.language.sentence.grammar import Meaning
from bot.language.sentence.parses import Parse
from bot.language.sentence.phrases import Sentence
from bot.language.sentence.readings import Doubt, Reading, Topic
from bot.language.text.ambiguities import YES
from domain.expenses.model.readings import ExpenseReading


class StoredAnswers:
    def __init__(self, sentence: Sentence) -> None:
        answers, line = sentence.line.context.answers, str(sentence.line)
        self._amount_at = _nth_amount(sentence, answers.get(f"which_amount:{line}", ""))
        self._is_sharer = answers.get(f"is_sharer:{line}")
        counts = (key.partition(":") for key in answers)
        self._is_for_everyone = any(
            code == "is_for_everyone" and typed in line for code, _, typed in counts
        )

    def allow(self, parse: Parse, reading: Reading) -> bool:
        amounts = [phrase.start for phrase in parse.all(Meaning.AMOUNT)]
        if self._amount_at is not None and amounts != [self._amount_at]:
            return False
        if self._is_sharer is None and not self._is_for_everyone:
            return True
        item = reading[0]
        if not isinstance(item, ExpenseReading):
            return False
        if self._is_sharer != YES:
            return not (item.sharers or item.excluded)
        # A row of bare names shared with the payer. A name after `for` shared alone.
        is_after_for = any(phrase.meaning is Meaning.FOR for phrase in parse.sentence.phrases)
        return bool(item.sharers) and item.with_payer != is_after_for

    def settle(self, doubt: Doubt) -> bool:
        if doubt.topic is Topic.SHARERS:
            return self._is_sharer is not None or self._is_for_everyone
        return doubt.topic is Topic.AMOUNT and self._amount_at is not None


def _nth_amount(sentence: Sentence, answer: str) -> int | None:
    """0.1.0 numbered only the amounts outside lists, so ignore its answer if a name has a part."""
    if not answer.isdecimal() or any(
        each.people and each.people.has_parts for each in sentence.phrases
    ):
        return None
    starts: list[int] = []
    end = 0
    for at, (longest, *_) in sorted(sentence.quantities.amounts.items()):
        if at >= end and any(map(str.isdecimal, sentence.line.quote(at, longest.end))):
            starts.append(at)
            end = longest.end
    return starts[int(answer)] if int(answer) < len(starts) else None
