"""The difference between two arms, with an interval that holds however often it is looked at.

Each reader is one number: all that they have bought since they joined. The interval is Welch's,
widened from 1.96 standard errors to Robbins's normal-mixture boundary (Howard and others, 2021,
"Time-uniform, nonparametric, nonasymptotic confidence sequences"). That boundary is for
independent steps. A reader's total only builds on itself, which ties one day's look to the next
more closely still, and so errs on the safe side.
"""

from math import ceil, log, sqrt
from typing import Literal, TypedDict

import numpy as np
from numpy.typing import NDArray
from scipy.special import ndtr, stdtrit

ERROR_RATE = 0.05
MIXTURE = 60  # In sales. The boundary is then tightest near 500, and close from 150 to 10,000.
FEWEST_BUYERS = 30  # Before that, averages of mostly zeros are far from normal.
FEWEST_DAYS = 7  # Weekdays and weekends have different readers.
CAP_QUANTILE = 0.99  # So that one school's order does not decide it.
WORTH_FINDING = 0.2  # A difference, as a share of the average.

Verdict = Literal["too early", "first", "second", "close"]


class Arm(TypedDict):
    readers: int
    buyers: int
    mean: float


class Comparison(TypedDict):
    verdict: Verdict
    arms: list[Arm]
    interval: list[float] | None  # Of the second arm's mean less the first's.
    days_left: int | None  # Until a difference worth finding could show. None before any sale.
    worth_finding: float
    sales: int


def compare(
    first: NDArray[np.float64],
    second: NDArray[np.float64],
    *,
    sales: int,
    days: float,
    last_week: int = 0,
) -> Comparison:
    """The arrays hold each reader's total. `sales` and `last_week` count the lines in them."""
    both = np.concatenate([first, second])
    bought = np.sort(both[both > 0])
    cap = bought[int(CAP_QUANTILE * (len(bought) - 1))] if len(bought) else 0
    first, second = first.clip(0, cap), second.clip(0, cap)
    arms = [_arm(first), _arm(second)]
    result = Comparison(
        verdict="too early",
        arms=arms,
        interval=None,
        days_left=None,
        worth_finding=WORTH_FINDING,
        sales=sales,
    )
    if min(len(first), len(second)) < 2 or not len(bought):
        return result

    error = sqrt(first.var(ddof=1) / len(first) + second.var(ddof=1) / len(second))
    worth_finding = WORTH_FINDING * (arms[0]["mean"] + arms[1]["mean"]) / 2
    # Sales quicken as readers join, but last week's may not all have been imported.
    days_to_double = sales / max(sales / max(days, 1), last_week / 7)

    def days_until(growth: float) -> int:
        return ceil(max((growth - 1) * days_to_double, FEWEST_DAYS - days, 1))

    # Beside the average, the error shrinks with the square root of the sales.
    growth = (_boundary(8 * MIXTURE) * error / worth_finding) ** 2
    result["days_left"] = days_until(max(growth, FEWEST_BUYERS / len(bought)))
    if len(bought) < FEWEST_BUYERS or days < FEWEST_DAYS:
        return result

    margin = error * float(stdtrit(len(bought) - 1, ndtr(_boundary(sales))))
    difference = arms[1]["mean"] - arms[0]["mean"]
    result["interval"] = [difference - margin, difference + margin]
    if abs(difference) > margin:
        result["verdict"] = "second" if difference > 0 else "first"
    elif abs(difference) + margin < worth_finding:
        result["verdict"] = "close"
    elif margin < worth_finding:
        # Near the line between the two: wait until the margin clears it or zero.
        needed = max(abs(difference), worth_finding - abs(difference))
        result["days_left"] = days_until((margin / needed) ** 2)
    return result


def _arm(totals: NDArray[np.float64]) -> Arm:
    mean = float(totals.sum()) / max(len(totals), 1)
    return Arm(readers=len(totals), buyers=int(np.count_nonzero(totals)), mean=mean)


def _boundary(sales: int) -> float:
    """In standard errors. Chance ever crosses it in ERROR_RATE of experiments at most."""
    return sqrt((1 + MIXTURE / sales) * log((1 + sales / MIXTURE) / ERROR_RATE**2))
