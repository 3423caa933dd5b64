"""How often an experiment names a winner among simulated readers, if it is looked at every day.

python -m benchmarks.experiments
"""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from recommendations.experiments.statistics import Comparison, compare


class Shop(NamedTuple):
    readers: int
    sales_a_month: float  # For the average reader.
    keenness_spread: float = 1.0  # The deviation of the logarithm of readers' rates.
    price_spread: float = 0.0  # Likewise of a sale's amount. At 0 copies are counted.


SHOPS = {
    "copies": Shop(4000, 0.5),
    "skewed revenue": Shop(4000, 0.5, price_spread=1.5),
    "rare buyers, skewed revenue": Shop(4000, 0.02, price_spread=1.5),
    "a few very keen readers": Shop(300, 1.0, keenness_spread=2.0),
}


def daily_looks(shop: Shop, *, lift: float, days: int, seed: int) -> Iterator[Comparison]:
    """Readers keep arriving, most of them early. The second arm buys `lift` more often."""
    random = np.random.default_rng(seed)
    joined = np.sort(random.exponential(20, shop.readers))
    second = random.random(shop.readers) < 0.5
    keenness = random.lognormal(-(shop.keenness_spread**2) / 2, shop.keenness_spread, shop.readers)
    stay = (days - joined).clip(0)
    counts = random.poisson(shop.sales_a_month / 30 * keenness * (1 + lift * second) * stay)
    buyers = np.repeat(np.arange(shop.readers), counts)
    times = days - stay[buyers] * random.random(len(buyers))
    order = np.argsort(times)
    buyers, times = buyers[order], times[order]
    amounts = random.lognormal(0, shop.price_spread, len(buyers))
    for day in range(1, days + 1):
        earlier, sales = np.searchsorted(times, [day - 7, day]).tolist()
        here = np.searchsorted(joined, day)
        totals = np.bincount(buyers[:sales], amounts[:sales], minlength=here)
        arm = second[:here]
        yield compare(totals[~arm], totals[arm], sales=sales, days=day, last_week=sales - earlier)


def first_winner(shop: Shop, *, lift: float, days: int, seed: int) -> tuple[str, int]:
    """The arm that is first called better, if any is, and on which day."""
    for day, look in enumerate(daily_looks(shop, lift=lift, days=days, seed=seed), start=1):
        if look["verdict"] in {"first", "second"}:
            return look["verdict"], day
    return "", days


def main(runs: int = 1000, days: int = 180) -> None:
    print(f"{runs} runs of {days} days: false winners; a lift of 30% found, and by which day")
    for name, shop in SHOPS.items():
        alike, lifted = (
            [first_winner(shop, lift=lift, days=days, seed=seed) for seed in range(runs)]
            for lift in (0, 0.3)
        )
        false = sum(bool(winner) for winner, _ in alike) / runs
        found = [day for winner, day in lifted if winner == "second"]
        median = f"{np.median(found):.0f}" if len(found) > runs / 2 else "-"
        print(f"{name:30} {false:6.1%} {len(found) / runs:6.1%} {median:>4}", flush=True)


if __name__ == "__main__":
    main()
