from collections.abc import Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray

from bookstore.readers.models import Source
from recommendations.engine.inputs import Signal
from recommendations.engine.interactions import NEUTRAL_STARS


def early_praise(events: Mapping[str, NDArray[Any]]) -> NDArray[np.intp]:
    """The places of the good ratings that a library gave to books left unfinished.

    The stars count once the reader marks the book as read, or rates it here.
    """
    signals = events["signal"]
    unfinished = np.flatnonzero(
        (signals == Signal.READING.value) | (signals == Signal.ABANDONED.value)
    )
    if not len(unfinished):
        return unfinished
    praise = np.flatnonzero(
        (signals == Signal.RATED.value)
        & (events["source"] == Source.LIBRARY.value)
        & (events["amount"] > NEUTRAL_STARS)
    )
    return praise[np.isin(_pairs(events, praise), _pairs(events, unfinished))]


def _pairs(events: Mapping[str, NDArray[Any]], places: NDArray[np.intp]) -> NDArray[np.int64]:
    return events["reader"][places] << 32 | events["book"][places]
