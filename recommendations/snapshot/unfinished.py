from typing import Any

import numpy as np
from numpy.typing import NDArray

from bookstore.readers.models import Source
from recommendations.engine.inputs import Signal
from recommendations.engine.interactions import NEUTRAL_STARS


def without_early_praise(events: NDArray[Any]) -> NDArray[Any]:
    """The events without the good ratings that a library gave to books left unfinished.

    The stars count once the reader marks the book as read, or rates it here.
    """
    signals = events["signal"]
    unfinished = events[(signals == Signal.READING.value) | (signals == Signal.ABANDONED.value)]
    if not len(unfinished):
        return events
    praise = np.flatnonzero(
        (signals == Signal.RATED.value)
        & (events["source"] == Source.LIBRARY.value)
        & (events["amount"] > NEUTRAL_STARS)
    )
    return np.delete(events, praise[np.isin(_pairs(events[praise]), _pairs(unfinished))])


def _pairs(events: NDArray[Any]) -> NDArray[np.int64]:
    return events["reader"] << 32 | events["book"]
