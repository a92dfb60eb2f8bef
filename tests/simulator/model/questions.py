"""Playing a rule: all of it, or nothing but a refusal or a question that runs it again."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from datetime import datetime

from tests.simulator.model.outcomes import Asked, Outcome, Refused
from tests.simulator.wording import NEVER_MIND


class Answer(Outcome):
    GIVEN = "question answered"
    DROPPED = "question dropped"
    CLOSED = "refused: the question is closed"
    NOT_ASKED = "refused: the question is someone else's"


@dataclass(frozen=True)
class Question:
    number: int
    who: str
    rule: Callable
    answers: dict
    asked: Asked
    asked_at: datetime
    # The buttons of each version so far.
    faces: tuple
    is_open: bool = True


def play(books, who, rule):
    """The books afterwards, and the `Refused` or `Asked` that stopped the rule, if any."""
    trial = books.copy()
    try:
        rule(trial)
    except (Refused, Asked) as stop:
        books = books.copy()
        books.note(stop.outcome)
        if isinstance(stop, Asked):
            _ask(books, trial, who, rule, stop)
        return books, stop
    return trial, None


def asks(books, move):
    return isinstance(play(books.for_next_move(), move.who, move.rule)[1], Asked)


def choose(books, key, outcome, choices):
    """The value of the label that was tapped. `key` says what exactly was asked about."""
    if key not in books.answers:
        raise Asked(outcome, {label: {key: value} for label, value in choices.items()})
    return books.answers[key]


def answer(books, who, number, version, label):
    question = books.questions[number]
    if not question.is_open or version != len(question.faces):
        raise Refused(Answer.CLOSED)
    if who != question.who:
        raise Refused(Answer.NOT_ASKED)
    books.questions[number] = replace(question, is_open=False)
    if label == NEVER_MIND:
        books.note(Answer.DROPPED)
    else:
        books.answering, books.answers = number, question.answers | question.asked.choices[label]
        question.rule(books)
        books.note(Answer.GIVEN)


def _ask(books, trial, who, rule, asked):
    books.refused_transfers += asked.fails_transfer
    number, faces = len(books.questions) + 1, ()
    if earlier := books.questions.get(trial.answering):
        number, rule, faces = earlier.number, earlier.rule, earlier.faces
    faces = (*faces, (*asked.choices, NEVER_MIND))
    books.questions[number] = Question(number, who, rule, trial.answers, asked, books.now, faces)
