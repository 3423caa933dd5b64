"""Simulated views and clicks for the starter shop, and the sales that came from its shelves."""

from datetime import date, timedelta
from decimal import Decimal

import numpy as np
from django.db import transaction

from bookstore.core.bulk import update_values
from bookstore.readers.credits import credit_sales
from bookstore.readers.models import Sale
from bookstore.readers.recommendation_ids import lasting_id
from recommendations.models import ShelfDay
from recommendations.shelves import ShelfKey, ShelfKind

DAYS = 182
SHARE_FROM_SHELVES = 0.45
PRICES = [Decimal(price) for price in ("7.99", "8.99", "9.99", "10.99", "16.99")]
# Each shelf's views on an ordinary day, and its clicks for each view.
SHELVES = {
    ShelfKind.FOR_YOU: (60, 0.16),
    ShelfKind.ALSO_LIKED: (70, 0.09),
    ShelfKind.POPULAR: (90, 0.05),
    ShelfKind.BOUGHT_TOGETHER: (45, 0.08),
    ShelfKind.TRENDING: (55, 0.05),
    ShelfKind.CONTINUE_SERIES: (12, 0.22),
    ShelfKind.NEW: (35, 0.04),
}


@transaction.atomic
def simulate_shelf_use(*, today: date, seed: int = 1979) -> None:
    random = np.random.default_rng(seed)
    days = [today - timedelta(days=ago) for ago in range(DAYS)]
    counts = []
    for ago, day in enumerate(days):
        trade = (1.3 - 0.6 * ago / DAYS) * random.lognormal(0, 0.2)
        for kind, (views, rate) in SHELVES.items():
            shown = random.poisson(views * trade)
            clicked = random.binomial(shown, rate)
            wanted, rated = random.binomial(clicked, [0.2, 0.3])
            numbers = {"shown": shown, "clicked": clicked, "wanted": wanted, "rated": rated}
            counts.append(ShelfDay(day=day, shelf=kind, **numbers))
    ShelfDay.objects.bulk_create(counts, ignore_conflicts=True)

    kinds, clicks = list(SHELVES), np.array([views * rate for views, rate in SHELVES.values()])
    sales = Sale.objects.filter(occurred_at__date__gte=days[-1])
    changes = {}
    for pk, book_id in sales.order_by("pk").values_list("pk", "book"):
        if random.random() < SHARE_FROM_SHELVES:
            kind = kinds[random.choice(len(kinds), p=clicks / clicks.sum())]
            key = ShelfKey(kind, book_id if kind.definition.subject else 0)
            price = PRICES[book_id % len(PRICES)]
            changes[pk] = {"recommendation_id": lasting_id(str(key)), "price": price}
    update_values(Sale, changes)
    credit_sales(sales)
