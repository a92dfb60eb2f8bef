"""What one feature does when another emits an event, so that neither imports the other.

Reactions run in this order, in the same transaction, as soon as the use case returns.
"""

from domain.core.service.transaction import Reaction

REACTIONS: list[Reaction] = []
