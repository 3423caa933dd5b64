"""Fits the hybrid's default weights on several shops.

Give it the data folders of shops that hold training rows only. Each is also thinned to a small
shop, since those are who the defaults serve. It rewrites `hybrid/default_weights.json`.
"""

import argparse
import json
import multiprocessing
import os
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import django
import numpy as np
from scipy.optimize import minimize

from recommendations.engine.build import training_examples
from recommendations.engine.hybrid import features
from recommendations.engine.inputs import Snapshot
from recommendations.engine.learn.dataset import Dataset
from recommendations.engine.learn.examples import Example
from recommendations.engine.learn.training import stacked
from recommendations.engine.options import Options
from recommendations.engine.stages import run_stages
from recommendations.engine.tables import Array, Arrays

MOST_EXAMPLES = 6000  # From each shop.
SMALL_SHOP_EVERY, SMALL_SHOP_SHARE = 8, 0.3
CONTENT_KEPT = 0.5  # Of its starting weight.
PULL = 0.001  # Toward the starting weights.


def examples_of(snapshot: Snapshot, of_books: Arrays, every: int = 1) -> list[Example]:
    """From one in `every` of the shop's readers."""
    activity = snapshot.activity.where(snapshot.activity.reader_ids % every == 0)
    return training_examples(Dataset.of(replace(snapshot, activity=activity)), of_books, Options())


def _shop(folder: Path) -> list[tuple[float, list[Example]]]:
    os.environ.update(DJANGO_SETTINGS_MODULE="bookstore.settings", GRUNDY_DATA_DIR=str(folder))
    django.setup()
    from recommendations.snapshot import take_snapshot

    snapshot = take_snapshot()
    _, of_books = run_stages(Dataset.of(snapshot).without_activity(), Options())
    small = examples_of(snapshot, of_books, SMALL_SHOP_EVERY)
    return [(1, examples_of(snapshot, of_books)), (SMALL_SHOP_SHARE, small)]


def fit(shops: Sequence[tuple[float, Sequence[Example]]]) -> dict[str, float]:
    """A linear listwise softmax. Evidence that a reason may cite never counts against a book."""
    parts = []
    for share, examples in shops:
        if examples:
            inputs, targets, offsets = stacked(examples[:: len(examples) // MOST_EXAMPLES + 1])
            inputs -= inputs.mean(axis=1, keepdims=True)
            parts.append((inputs, targets * share / targets.sum(), offsets))
    spread = np.sqrt(np.mean([inputs[::20].var(axis=(0, 1)) for inputs, _, _ in parts], axis=0))
    scale = 1 / np.maximum(spread, 0.02).astype(float)
    start = features.STARTING_WEIGHTS / scale

    def loss(scaled: Array) -> tuple[float, Array]:
        weights, moved = (scaled * scale).astype(np.float32), scaled - start
        value, gradient = PULL * moved @ moved, 2 * PULL * moved
        for inputs, targets, offsets in parts:
            flat = inputs.reshape(-1, len(weights))
            scores = (flat @ weights).reshape(targets.shape) + offsets
            scores -= scores.max(axis=1, keepdims=True)
            scores -= np.log(np.exp(scores).sum(axis=1, keepdims=True))
            value -= (targets * scores).sum(dtype=float)
            errors = np.exp(scores) * targets.sum(axis=1, keepdims=True) - targets
            gradient += errors.ravel() @ flat * scale
        return value, gradient

    least = np.where([cause is None for cause in features.CAUSE_OF_COLUMN], -np.inf, 0)
    # These shops' readers say more than their catalogues. A new shop has only its catalogue.
    kept = [cause in ("content", "genre") for cause in features.CAUSE_OF_COLUMN]
    least[kept] = CONTENT_KEPT * start[kept]
    least[features.COLUMNS["language"]] = start[features.COLUMNS["language"]]
    bounds = [(bound, None) for bound in least]
    found = minimize(loss, start, jac=True, bounds=bounds, options={"maxiter": 80}).x
    return dict(zip(features.NAMES, ((found * scale).round(3) + 0).tolist(), strict=True))


def main() -> None:
    parser = argparse.ArgumentParser(f"python -m {__spec__.name}", description=__doc__)
    parser.add_argument("folders", nargs="+", type=Path)
    parser.add_argument("--shares", nargs="+", type=float, help="How much each shop counts.")
    options = parser.parse_args()
    shares = options.shares or [1] * len(options.folders)
    # Django reads one shop's settings in a process.
    with multiprocessing.get_context("spawn").Pool(2, maxtasksperchild=1) as pool:
        shops = pool.map(_shop, options.folders, chunksize=1)
    weighed = zip(shares, shops, strict=True)
    weights = fit([(share * own, found) for share, shop in weighed for own, found in shop])
    features.FITTED_FILE.write_text(json.dumps(weights, indent=0) + "\n")


if __name__ == "__main__":
    main()
