"""How a feature tells the test of rights to call each of its use cases."""

from dataclasses import dataclass, field

from domain.core.model.actors import Role

CASES = []


@dataclass
class Cast:
    """Members' ids. A case must give each the role that it is named for, and no other."""

    admin: int
    bystander: int
    itself: int
    author: int
    payer: int
    recipient: int
    sharer: int
    participant: int

    @property
    def by_role(self):
        return {
            Role.ADMIN: self.admin,
            Role.MEMBER: self.bystander,
            Role.SELF: self.itself,
            Role.AUTHOR: self.author,
            Role.PAYER: self.payer,
            Role.RECIPIENT: self.recipient,
            Role.SHARER: self.sharer,
            Role.PARTICIPANT: self.participant,
            Role.SYSTEM: None,
        }


@dataclass
class Call:
    """The arguments after the actor. One that is `PerActor` is worked out from the actor's id."""

    args: tuple
    kwargs: dict = field(default_factory=dict)


class PerActor:
    def __init__(self, argument_for):
        self.argument_for = argument_for


class PerTransaction:
    """An argument that `make(tx)` gives, inside the transaction of the call."""

    def __init__(self, make):
        self.make = make


def call(*args, **kwargs):
    return Call(args, kwargs)


def case(use_case):
    """Marks `async def (desk, cast)`, which sets the scene and returns the `call(...)`."""

    def enter(prepare):
        CASES.append((use_case, prepare))
        return prepare

    return enter
