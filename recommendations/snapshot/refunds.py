from typing import Any

import numpy as np
from numpy.typing import NDArray

from recommendations.engine.inputs import Signal
from recommendations.snapshot.trust import SECONDS_PER_DAY


def after_refunds(events: NDArray[Any]) -> NDArray[Any]:
    """The events without refunds, and without the sales that they cancel.

    A refund cancels copies of its book on the same receipt if there are any, and otherwise the
    latest that the same customer bought before it. Sales with no customer count as one customer.
    """
    amounts = events["amount"]
    refunds = np.flatnonzero(amounts < 0)
    if not len(refunds):
        return events
    is_sale = np.isin(events["signal"], [Signal.BOUGHT, Signal.BORROWED])
    sales = np.flatnonzero(is_sale & (amounts > 0))
    sales = sales[np.argsort(events["book"][sales], kind="stable")]
    books_sold = events["book"][sales]
    for refund in events[refunds]:
        start, end = np.searchsorted(books_sold, [refund["book"], refund["book"] + 1])
        rows = sales[start:end]
        sold = events[rows]
        same_receipt = _on_its_receipt(refund, sold)
        earlier = (sold["reader"] == refund["reader"]) & ~(sold["time"] > refund["time"])
        cancellable = (same_receipt | earlier) & (sold["signal"] == refund["signal"])
        best_first = np.lexsort((sold["position"], np.nan_to_num(sold["time"]), same_receipt))[::-1]
        rows = rows[best_first[cancellable[best_first]]]
        left_after = np.cumsum(amounts[rows]) + refund["amount"]
        amounts[rows] = np.clip(left_after, 0, amounts[rows])
    return events[~is_sale | (amounts > 0)]


def _on_its_receipt(refund: Any, sold: NDArray[Any]) -> NDArray[np.bool_]:
    """Tills start their numbers again, so a number alone may be a stranger's or a later sale's."""
    a_strangers = (
        (sold["reader"] != refund["reader"]) & (sold["reader"] > 0) & (refund["reader"] > 0)
    )
    later = sold["time"] >= refund["time"] + SECONDS_PER_DAY  # A refund may have only a date.
    return (sold["receipt"] == refund["receipt"]) & (refund["receipt"] > 0) & ~a_strangers & ~later
