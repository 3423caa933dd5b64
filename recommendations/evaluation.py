"""Compares the strategies on the shop's own data. It publishes nothing."""

from collections.abc import Sequence
from typing import Any

from bookstore.core.errors import Refusal
from bookstore.core.jobs import JobRun
from recommendations.building import build_executor, engine_options
from recommendations.engine.blocks import computing_on
from recommendations.engine.evaluation import splits
from recommendations.engine.evaluation.measures import SHELF
from recommendations.engine.evaluation.trials import measure, trials_of
from recommendations.engine.model import Model
from recommendations.engine.recommender import STRATEGIES
from recommendations.snapshot import take_snapshot

MOST_READERS = 10_000
_NEEDS = {
    "reader": "a reader with five or more books, who liked one of their latest",
    "time": "a reader who was active before the split, and liked a book on a date after it",
}
SPLITS = tuple(_NEEDS)


def evaluate_shop(
    run: JobRun,
    *,
    split: str = "reader",
    moment: float | None = None,
    strategies: Sequence[str] = STRATEGIES,
    most_readers: int = MOST_READERS,
) -> dict[str, Any]:
    """Hides recent activity, builds a model on the rest, and scores each strategy's shelves."""
    from recommendations.engine.build import build
    from recommendations.engine.learn.dataset import Dataset

    run.report("Reading the shop's data", 0)
    snapshot = take_snapshot()
    parts = splits.by_time(snapshot, moment) if split == "time" else splits.by_reader(snapshot)
    trials = trials_of(parts, most_readers)
    readers = sum(bool(trial.liked) for trial in trials)
    if not readers:
        raise Refusal(f"There is too little to evaluate. It takes at least {_NEEDS[split]}.")
    with computing_on(build_executor()):
        data, options = Dataset.of(parts.past), engine_options()
        arrays = build(data, options, lambda stage, done: run.report(stage, done / 2))
    model, results = Model(arrays), {}
    for number, strategy in enumerate(strategies):
        run.report(f"Scoring {strategy}", (1 + number / len(strategies)) / 2)
        results[strategy] = measure(model, trials, strategy)
    return {"split": split, "readers": readers, "k": SHELF, "strategies": results}
