"""The evaluation of the strategies, as the rows of a chart."""

from typing import Any, NamedTuple

NAMES = {
    "hybrid": "“For you”, the blend that the shop uses",
    "item": "Books like those they rated",
    "user": "Readers who rate alike",
    "content": "Subjects and authors they like",
    "popular": "Popular",
    "trending": "Trending",
    "new": "New arrivals",
}


class Score(NamedTuple):
    strategy: str
    name: str
    ndcg: float
    hit_rate: float
    coverage: float
    # In percent of the chart's width: the bar's end, and the ends of its 95% interval.
    percent: float
    low: float
    high: float


def scores(evaluation: dict[str, Any]) -> list[Score]:
    """The best first."""
    strategies = evaluation["strategies"]
    widest = max(found["ndcg"] + found["margins"]["ndcg"] for found in strategies.values()) or 1
    rows = []
    for strategy, found in strategies.items():
        ndcg, margin = found["ndcg"], found["margins"]["ndcg"]
        ends = (100 * (max(end, 0) / widest) for end in (ndcg, ndcg - margin, ndcg + margin))
        name = NAMES.get(strategy, strategy)
        rows.append(Score(strategy, name, ndcg, found["hit_rate"], found["coverage"], *ends))
    return sorted(rows, key=lambda row: -row.ndcg)
