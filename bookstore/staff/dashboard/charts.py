"""The geometry of the dashboard's charts, which templates draw as SVG."""

from collections.abc import Mapping, Sequence
from datetime import date
from typing import NamedTuple


class Bar(NamedTuple):
    label: str
    value: float
    percent: float  # Of the longest bar.


def bars(values: Sequence[tuple[str, float]]) -> list[Bar]:
    longest = max((abs(value) for _, value in values), default=0) or 1
    return [Bar(label, value, round(100 * abs(value) / longest, 1)) for label, value in values]


class Segment(NamedTuple):
    label: str
    colour: int
    value: float
    # In percent of the tallest column.
    bottom: float
    height: float


class Column(NamedTuple):
    day: date
    total: float
    segments: list[Segment]


def stacked_columns(parts_by_day: Mapping[date, Mapping[tuple[str, int], float]]) -> list[Column]:
    """Each column's parts are keyed by label and colour, from the bottom up."""
    tallest = max(sum(parts.values()) for parts in parts_by_day.values()) or 1
    columns = []
    for day, parts in parts_by_day.items():
        segments, bottom = [], 0.0
        for (label, colour), value in parts.items():
            if (height := float(100 * value / tallest)) > 0:
                segments.append(Segment(label, colour, value, bottom, height))
                bottom += height
        columns.append(Column(day, sum(parts.values()), segments))
    return columns
