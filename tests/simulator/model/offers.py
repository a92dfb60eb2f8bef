"""Messages with buttons other than cards and questions. Each button is a rule for its tapper."""

from dataclasses import dataclass

from tests.simulator.model.outcomes import Outcome, Refused


class Button(Outcome):
    USED_UP = "refused: the button has been used"
    FOR_ADMINS = "refused: for admins only"


@dataclass(frozen=True)
class Offer:
    number: int
    topic: str
    rules: dict
    # Someone who may tap it without being a member yet.
    outsider: str | None = None

    @property
    def faces(self):
        return (tuple(self.rules),)


def offer(books, topic, rules, outsider=None):
    number = len(books.offers) + 1
    books.offers[number] = Offer(number, topic, rules, outsider)


def next_token(books):
    """Stands for the offer that is about to be made."""
    return len(books.offers) + 1


def use_up(books, token):
    if token in books.used_tokens:
        raise Refused(Button.USED_UP)
    books.used_tokens.append(token)


def require_admin(books, who):
    if not books.members[who].is_admin:
        raise Refused(Button.FOR_ADMINS)
