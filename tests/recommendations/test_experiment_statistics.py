"""Seeded simulations. `python -m benchmarks.experiments` runs more of them, for longer."""

import numpy as np
import pytest

from benchmarks.experiments import SHOPS, Shop, daily_looks, first_winner
from recommendations.experiments import statistics
from recommendations.experiments.statistics import compare


def false_winners(shop, runs):
    return np.mean([bool(first_winner(shop, lift=0, days=60, seed=n)[0]) for n in range(runs)])


@pytest.mark.parametrize(
    "shop",
    [
        Shop(1000, 1),
        Shop(1000, 1, price_spread=1.5),
        Shop(2000, 0.04, price_spread=1.5),
        SHOPS["a few very keen readers"],
    ],
)
def test_equal_arms_seldom_have_a_winner_though_looked_at_daily(shop):
    assert false_winners(shop, runs=120) <= 0.05


def test_an_ordinary_interval_would_fail_that(monkeypatch):
    monkeypatch.setattr(statistics, "_boundary", lambda sales: 1.96)
    assert false_winners(Shop(1000, 1), runs=60) > 0.1


@pytest.mark.parametrize("name", ["copies", "skewed revenue"])
def test_a_planted_lift_is_found(name):
    winners = [first_winner(SHOPS[name], lift=0.4, days=120, seed=n)[0] for n in range(20)]
    assert winners.count("second") >= 18
    assert "first" not in winners


def test_the_wait_is_about_as_long_as_it_said():
    said, took = [], []
    for seed in range(20):
        *_, look = daily_looks(SHOPS["copies"], lift=0.2, days=14, seed=seed)
        said.append(14 + look["days_left"])
        took.append(first_winner(SHOPS["copies"], lift=0.2, days=180, seed=seed)[1])
    assert 0.5 < np.median(said) / np.median(took) < 2


def test_one_schools_order_decides_nothing_and_like_arms_are_called_close():
    first, second = np.random.default_rng(1).poisson(1, (2, 5000)).astype(float)
    second[0] = 3000
    assert compare(first, second, sales=10_000, days=30)["verdict"] == "close"


@pytest.mark.parametrize(("buyers", "days"), [(29, 30), (500, 6.9)])
def test_it_takes_thirty_buyers_and_a_week(buyers, days):
    result = compare(np.zeros(buyers), np.ones(buyers), sales=buyers, days=days)
    assert (result["verdict"], result["interval"]) == ("too early", None)
