"""An experiment's result in plain words."""

from typing import Any, NamedTuple

from django.utils.html import avoid_wrapping

from bookstore.core.context import current_shop
from bookstore.core.text import counted
from recommendations.models import Experiment

STRATEGY_NAMES = {
    "hybrid": "The usual blend",
    "popular": "Best sellers",
    "trending": "Trending",
    "new": "New arrivals",
    "item": "Like their own books",
    "user": "From similar readers",
    "content": "Their subjects",
}
LONGEST_WAIT = 365  # In days. Nobody would wait longer, and the estimate would be a poor one.


class ArmRow(NamedTuple):
    name: str
    readers: int
    mean: str


class Finding(NamedTuple):
    experiment: Experiment
    title: str
    headline: str
    details: list[str]
    arms: list[ArmRow]


def finding_of(experiment: Experiment) -> Finding:
    names = [STRATEGY_NAMES[strategy] for strategy in experiment.strategies]
    title = f"“{names[0]}” against “{names[1]}”"
    if not (result := experiment.result):
        return Finding(experiment, title, "Too early to tell.", ["It is measured every hour."], [])
    means = [arm["mean"] for arm in result["arms"]]
    ahead, ends = int(means[1] > means[0]), result["interval"]
    details = [_interval(experiment, ends, names[ahead], ahead)] if ends else []
    if result["verdict"] == "too early":
        headline = "It ended too early to tell." if experiment.ended_at else "Too early to tell."
        if not experiment.ended_at:
            details.append(_wait(result))
    elif result["verdict"] == "close":
        headline = f"They do about as well: any difference is under {result['worth_finding']:.0%}."
    elif behind := means[1 - ahead]:
        headline = f"“{names[ahead]}” does better, by about {means[ahead] / behind - 1:.0%}."
    else:
        headline = f"“{names[ahead]}” does better."
    if result["unpriced"]:
        details.append(f"Left out for want of a price: {counted(result['unpriced'], 'line')}.")
    arms = [
        ArmRow(name, arm["readers"], _amount(experiment, arm["mean"]))
        for name, arm in zip(names, result["arms"], strict=True)
    ]
    return Finding(experiment, title, headline, details, arms)


def _interval(experiment: Experiment, ends: list[float], name: str, arm: int) -> str:
    """From the side of the arm that is ahead."""
    low, high = sorted(end if arm else -end for end in ends)
    less = "less" if experiment.measure == Experiment.Measure.REVENUE else "fewer"
    return (
        f"With 95% confidence, “{name}” brings between {_amount(experiment, abs(low))} "
        f"{'more' if low > 0 else less} and {_amount(experiment, high)} more for each reader."
    )


def _wait(result: dict[str, Any]) -> str:
    days = result["days_left"]
    if days is None:
        return "How long it will take can be said once its readers’ sales or loans come in."
    if days > LONGEST_WAIT:
        wait = "over a year more"
    elif days < 14:
        wait = f"about {counted(days, 'more day')}"
    else:
        wait = f"about {counted(round(days / 7), 'more week')}"
    return f"At this pace, a difference of {result['worth_finding']:.0%} would take {wait} to show."


def _amount(experiment: Experiment, amount: float) -> str:
    if experiment.measure == Experiment.Measure.REVENUE:
        return avoid_wrapping(f"{current_shop().currency} {amount:,.2f}")
    return avoid_wrapping(f"{amount:,.{2 if amount >= 0.1 else 3}f} books")
