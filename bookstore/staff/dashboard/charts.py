"""The geometry of the dashboard's charts, which templates draw as SVG."""

from collections.abc import Sequence
from typing import NamedTuple


class Bar(NamedTuple):
    label: str
    value: float
    percent: float  # Of the longest bar.


def bars(values: Sequence[tuple[str, float]]) -> list[Bar]:
    longest = max((abs(value) for _, value in values), default=0) or 1
    return [Bar(label, value, round(100 * abs(value) / longest, 1)) for label, value in values]
