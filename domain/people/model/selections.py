"""A set of people, named outright or as a change to the set that there is."""

from dataclasses import dataclass

from domain.core.model.members import Person


@dataclass(frozen=True, slots=True)
class Selection:
    # Just these, in place of those who were in it.
    only: tuple[Person, ...] = ()
    everyone: bool = False
    added: tuple[Person, ...] = ()
    removed: tuple[Person, ...] = ()

    def __bool__(self) -> bool:
        return bool(self.only or self.everyone or self.added or self.removed)

    @property
    def is_whole(self) -> bool:
        return bool(self.only or self.everyone)
