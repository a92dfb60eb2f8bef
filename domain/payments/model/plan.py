"""Who pays whom, in one currency, so that every net ends at zero.

Debtors only pay and creditors only receive, so the guard accepts the lines in any order. Each
line clears at least one of its two people, so a plan has no cycle and the nets fix its amounts.
"""

import heapq
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import chain, islice, product

from domain.core.model.money import Currency
from domain.payments.model.zero_sums import ZeroSums, indexes

Nets = Mapping[int, int]
# How many expenses two members shared, by their ids, low then high.
Shared = Mapping[tuple[int, int], int]
# A debtor and a creditor.
Edge = tuple[int, int]

# The search doubles in time and memory with each person.
EXACT_PEOPLE = 20
# How many of the equally short plans are compared for who shared with whom.
_PLANS_COMPARED = 64


@dataclass(frozen=True, order=True, slots=True)
class PlanLine:
    payer: int
    recipient: int
    minor: int


Plan = Mapping[Currency, Sequence[PlanLine]]


def compute_plan(nets: Nets, shared: Shared) -> list[PlanLine]:
    """The fewest payments for up to `EXACT_PEOPLE`; for more, no more than largest-first takes.

    Among plans of one length, it looks for one whose pairs really shared expenses.
    """
    if sum(nets.values()):
        raise ValueError("nets must sum to zero")
    smallest_first = sorted(nets, key=lambda member: (abs(nets[member]), member))
    open_nets = {member: nets[member] for member in smallest_first if nets[member]}
    compute = _exact if len(open_nets) <= EXACT_PEOPLE else _heuristic
    return sorted(compute(open_nets, shared))


def remaining_plan(stored: Sequence[PlanLine], nets: Nets) -> list[PlanLine] | None:
    """What is still to pay on the lines of `stored`, or None if they no longer clear `nets`."""
    left = defaultdict(int, nets)
    lines_of: defaultdict[int, set[PlanLine]] = defaultdict(set)
    for line in stored:
        lines_of[line.payer].add(line)
        lines_of[line.recipient].add(line)

    # Someone with one line must clear their whole net on it, which may leave another with one.
    due_minor: dict[PlanLine, int] = {}
    waiting = list(lines_of)
    while waiting:
        member = waiting.pop()
        if len(lines_of[member]) != 1:
            continue
        (line,) = lines_of[member]
        due_minor[line] = left[member] if member == line.recipient else -left[member]
        left[line.payer] += due_minor[line]
        left[line.recipient] -= due_minor[line]
        for end in (line.payer, line.recipient):
            lines_of[end].remove(line)
            waiting.append(end)

    if any(left.values()) or any(not 0 <= due_minor[line] <= line.minor for line in stored):
        return None
    return [replace(line, minor=due_minor[line]) for line in stored if due_minor[line]]


class _Search:
    """Of the partitions with the most blocks, picks one whose pairs shared expenses."""

    def __init__(self, nets: Nets, shared: Shared) -> None:
        self._nets = nets
        self._shared = shared
        self._members = list(nets)
        self._zero_sums = ZeroSums(list(nets.values()))
        self._settled: dict[int, list[PlanLine]] = {}

    def best(self, people: int, plans: int) -> list[PlanLine]:
        """The best of at most `plans` plans for a set of people."""
        if not people:
            return []
        *others, largest = indexes(people)
        member = self._members[largest]
        in_common = {at: _in_common(self._shared, member, self._members[at]) for at in others}
        friends = sorted(filter(in_common.get, others), key=lambda at: -in_common[at])
        blocks = list(islice(self._zero_sums.blocks(people, largest, friends), plans))
        return min(
            (
                self._settle(block) + self.best(people ^ block, plans // len(blocks))
                for block in blocks
            ),
            key=lambda lines: _cost(lines, self._shared),
        )

    def _settle(self, block: int) -> list[PlanLine]:
        if block not in self._settled:
            members = (self._members[at] for at in indexes(block))
            nets = {member: self._nets[member] for member in members}
            self._settled[block] = _among_friends(nets, self._shared)
        return self._settled[block]


def _exact(nets: Nets, shared: Shared) -> list[PlanLine]:
    everyone = (1 << len(nets)) - 1
    return _Search(nets, shared).best(everyone, _PLANS_COMPARED)


def _heuristic(nets: Nets, shared: Shared) -> list[PlanLine]:
    pairs = _closest_first(nets, shared)
    # Two people with opposite nets pay each other in some shortest plan.
    opposites = _greedy((pair for pair in pairs if nets[pair[0]] == -nets[pair[1]]), nets)
    cleared = {member for line in opposites for member in (line.payer, line.recipient)}
    rest = {member: net for member, net in nets.items() if member not in cleared}
    others = _exact(rest, shared) if len(rest) <= EXACT_PEOPLE else _greedy(pairs, rest)
    return min(
        opposites + others,
        _greedy(_largest_first(nets), nets),
        _largest_left_first(nets),
        key=lambda lines: _cost(lines, shared),
    )


def _among_friends(nets: Nets, shared: Shared) -> list[PlanLine]:
    """Settle one block. While a line joins two who shared nothing, try another pair first."""
    pairs = _closest_first(nets, shared)
    friends = [pair for pair in pairs if _in_common(shared, *pair)]
    lines = _greedy(pairs, nets)
    for pair in friends:
        kept = [(line.payer, line.recipient) for line in lines]
        kept = [used for used in kept if _in_common(shared, *used)]
        if len(kept) == len(lines):
            break
        other = _greedy(chain([pair], kept, pairs), nets)
        lines = min(lines, other, key=lambda lines: _cost(lines, shared))
    return lines


def _greedy(pairs: Iterable[Edge], nets: Nets) -> list[PlanLine]:
    """Each debtor and creditor in turn settle as much as they still can."""
    left = {member: abs(net) for member, net in nets.items()}
    lines = []
    for payer, recipient in pairs:
        if left.get(payer) and left.get(recipient):
            minor = min(left[payer], left[recipient])
            left[payer] -= minor
            left[recipient] -= minor
            lines.append(PlanLine(payer, recipient, minor))
    return lines


def _largest_left_first(nets: Nets) -> list[PlanLine]:
    debts = sorted((net, member) for member, net in nets.items() if net < 0)
    credits = sorted((-net, member) for member, net in nets.items() if net > 0)
    lines = []
    while debts:
        (debt, payer), (credit, recipient) = heapq.heappop(debts), heapq.heappop(credits)
        lines.append(PlanLine(payer, recipient, min(-debt, -credit)))
        if debt < credit:
            heapq.heappush(debts, (debt - credit, payer))
        elif credit < debt:
            heapq.heappush(credits, (credit - debt, recipient))
    return lines


def _largest_first(nets: Nets) -> Iterable[Edge]:
    members = sorted(nets, key=lambda member: -abs(nets[member]))
    return product(
        (member for member in members if nets[member] < 0),
        (member for member in members if nets[member] > 0),
    )


def _closest_first(nets: Nets, shared: Shared) -> list[Edge]:
    return sorted(_largest_first(nets), key=lambda pair: -_in_common(shared, *pair))


def _cost(lines: Sequence[PlanLine], shared: Shared) -> tuple[int, int, int]:
    """Fewer payments, then fewer between strangers, then more expenses in common."""
    in_common = [_in_common(shared, line.payer, line.recipient) for line in lines]
    return len(lines), in_common.count(0), -sum(in_common)


def _in_common(shared: Shared, one: int, other: int) -> int:
    return shared.get((one, other) if one < other else (other, one), 0)
