"""The quick ways to choose from a large catalogue give what the plain ways do."""

import numpy as np
import pytest

from recommendations.engine.rules import best_first
from recommendations.engine.tables import distinct

SIZE = 20_000
RANDOM = np.random.default_rng(0)
SCORES = {
    "shuffled": RANDOM.random(SIZE),
    "rising": np.arange(SIZE, dtype=float),
    "tied": RANDOM.integers(0, 3, SIZE).astype(float),
    "partly unknown": np.where(RANDOM.random(SIZE) < 0.99, np.nan, RANDOM.random(SIZE)),
}


@pytest.mark.parametrize("name", SCORES)
@pytest.mark.parametrize("share", [0.001, 0.5, 1])
def test_batches_hold_every_row_of_a_mask_once_and_best_first(name, share):
    scores, among = SCORES[name], np.random.default_rng(1).random(SIZE) < share
    among.flags.writeable = False
    rows, given = map(np.concatenate, zip(*best_first(scores, among), strict=True))
    np.testing.assert_array_equal(np.sort(rows), np.flatnonzero(among))
    np.testing.assert_array_equal(given, scores[rows])
    np.testing.assert_array_equal(given, -np.sort(-scores[among]))


@pytest.mark.parametrize("count", [0, 1, 5000])
def test_distinct_rows_are_numpys(count):
    rows = np.random.default_rng(1).integers(0, SIZE, count, np.int32)
    for ours, numpys in zip(
        distinct(rows, SIZE), np.unique(rows, return_inverse=True), strict=True
    ):
        np.testing.assert_array_equal(ours, numpys)
