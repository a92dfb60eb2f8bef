"""Putting recognised pieces of text into the rows in which they were printed."""

import cmath
from collections.abc import Sequence
from dataclasses import dataclass, replace
from statistics import median

# Two boxes are in one row if their centres are within this part of a box's height.
_SAME_ROW = 0.5
# A shorter box, in heights, does not show its own angle.
_LONG = 4
_NEIGHBOURS = 7


@dataclass(frozen=True, slots=True)
class TextBox:
    text: str
    # Of its centre, in pixels from the top left.
    x: float
    y: float
    width: float
    height: float
    # Of its baseline, in radians, clockwise.
    angle: float = 0.0
    confidence: float = 1.0

    @property
    def left(self) -> float:
        return self.x - self.width / 2

    @property
    def right(self) -> float:
        return self.x + self.width / 2


Row = tuple[TextBox, ...]


def rows_of(boxes: Sequence[TextBox]) -> list[Row]:
    """From the top down, each from left to right, with the tilt taken out."""
    level = _levelled(boxes)
    slopes = [_slope_near(box, level) for box in level]
    links = []
    for one, left in enumerate(level):
        for other, right in enumerate(level):
            if left.x < right.x:
                expected = left.y + (right.x - left.x) * (slopes[one] + slopes[other]) / 2
                miss = abs(right.y - expected) / ((left.height + right.height) / 2)
                if miss < _SAME_ROW:
                    links.append((miss, one, other))
    # The best fits are joined first, and a row never takes two boxes that lie one above the other.
    members: list[tuple[int, ...]] = [(at,) for at in range(len(level))]
    for _, one, other in sorted(links):
        first, second = members[one], members[other]
        if first != second and not any(_overlap(level[a], level[b]) for a in first for b in second):
            for each in first + second:
                members[each] = first + second
    middle = median(box.x for box in level) if level else 0

    def depth(row: tuple[int, ...]) -> float:
        return median(level[at].y + (middle - level[at].x) * slopes[at] for at in row)

    return [
        tuple(sorted((level[at] for at in row), key=lambda box: box.x))
        for row in sorted(dict.fromkeys(members), key=depth)
    ]


def _levelled(boxes: Sequence[TextBox]) -> list[TextBox]:
    tilt = cmath.phase(sum(cmath.rect(box.width**2, box.angle) for box in boxes))
    places = (complex(box.x, box.y) / cmath.rect(1, tilt) for box in boxes)
    return [
        replace(box, x=at.real, y=at.imag, angle=cmath.phase(cmath.rect(1, box.angle - tilt)))
        for box, at in zip(boxes, places, strict=True)
    ]


def _slope_near(box: TextBox, boxes: Sequence[TextBox]) -> float:
    """Crumpled paper and perspective give each part of a receipt a tilt of its own."""
    long = (each for each in boxes if each.width > _LONG * each.height)
    near = sorted(long, key=lambda each: abs(each.y - box.y))[:_NEIGHBOURS]
    weight = sum(each.width**2 for each in near)
    return sum(each.angle * each.width**2 for each in near) / weight if near else 0.0


def _overlap(one: TextBox, other: TextBox) -> bool:
    shared = min(one.right, other.right) - max(one.left, other.left)
    return shared > min(one.width / 2, other.width / 2, 1.2 * min(one.height, other.height))
