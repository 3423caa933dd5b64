"""What each part's `run(study)` is given: one split of the shop, and a model of its past."""

from functools import cached_property
from typing import Any

from recommendations.engine.build import build
from recommendations.engine.evaluation.splits import Split
from recommendations.engine.evaluation.trials import trials_of
from recommendations.engine.learn.dataset import Dataset
from recommendations.engine.options import Options
from recommendations.engine.tables import Arrays


class Study:
    def __init__(self, split: Split) -> None:
        self.split = split
        self.data = Dataset.of(self.split.past)
        self.trials = [trial for trial in trials_of(self.split, 10_000) if trial.liked]
        self.returning: set[int] = set()

    @cached_property
    def arrays(self) -> Arrays:
        return build(self.data, Options())


def heading(*cells: str) -> None:
    print(f"\n| {' | '.join(cells)} |\n{'|---' * len(cells)}|")


def row(*cells: object) -> None:
    print(f"| {' | '.join(map(str, cells))} |", flush=True)


def figure(scores: dict[str, Any], name: str = "ndcg") -> str:
    return f"{scores[name]:.3f} ±{scores['margins'][name]:.3f}"
