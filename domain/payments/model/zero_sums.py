"""The ways to partition people into the most blocks whose nets sum to zero.

A block of n people settles in n - 1 payments, so the most blocks take the fewest payments.

A set of people is an int with a bit for each person. A family of sets is an int with a bit for
each set: 128 kB for 20 people, so that one `&` or `<<` works on a million sets at once.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence


class ZeroSums:
    """People are known by their index in `nets`, which must sum to zero."""

    def __init__(self, nets: Sequence[int]) -> None:
        everyone = (1 << len(nets)) - 1
        self._without = [_subsets(everyone ^ (1 << index)) for index in range(len(nets))]
        # Item n is the family of sets that split into n blocks or more.
        self._by_blocks = [1]
        balanced = _balanced_sets(nets)
        while larger := balanced & self._proper_supersets(self._by_blocks[-1]):
            self._by_blocks.append(larger)

    def blocks(self, people: int, index: int, friends: Sequence[int]) -> Iterator[int]:
        """Each block that holds `index` and leaves the rest of `people` the most blocks.

        Those that hold the first of `friends` come first, then the second, and so on.
        """
        smaller = _subsets(people ^ (1 << index))
        rests = next(found for sets in reversed(self._by_blocks) if (found := sets & smaller))
        return (people ^ rest for rest in self._in_order(rests, friends))

    def _in_order(self, family: int, avoided: Sequence[int]) -> Iterator[int]:
        if family and avoided:
            without = family & self._without[avoided[0]]
            yield from self._in_order(without, avoided[1:])
            yield from self._in_order(family ^ without, avoided[1:])
            return
        while family:
            people = family.bit_length() - 1
            yield people
            family ^= 1 << people

    def _proper_supersets(self, family: int) -> int:
        supersets = 0
        for index, without in enumerate(self._without):
            supersets |= ((family | supersets) & without) << (1 << index)
        return supersets


def indexes(people: int) -> list[int]:
    return [index for index in range(people.bit_length()) if people >> index & 1]


def _subsets(people: int) -> int:
    family = 1
    for index in indexes(people):
        family |= family << (1 << index)
    return family


def _balanced_sets(nets: Sequence[int]) -> int:
    """Meet in the middle: a set sums to zero when its two halves cancel."""
    half = max(len(nets) // 2, 3)  # the sets of three people fill a byte
    low_sets: defaultdict[int, int] = defaultdict(int)
    for people, total in enumerate(_sums(nets[:half])):
        low_sets[total] |= 1 << people
    rows = (low_sets[-total].to_bytes(2**half // 8, "little") for total in _sums(nets[half:]))
    return int.from_bytes(b"".join(rows), "little")


def _sums(nets: Sequence[int]) -> list[int]:
    sums = [0]
    for net in nets:
        sums += [total + net for total in sums]
    return sums
