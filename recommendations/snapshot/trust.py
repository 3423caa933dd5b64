"""How far each event may sway what other people see.

Anyone can open an account and rate a book, so an account earns its say: by age, by the length
of its history, and by coming back. What staff imported and what the till sold is trusted whole.
"""

import time

import numpy as np
from numpy.typing import NDArray

from bookstore.readers.models import LEAST_TRUST, SELF_REPORTED, Reader, Source

SECONDS_PER_DAY = 86_400
FULL_AGE_DAYS = 30
FULL_HISTORY = 10
FULL_VISITS = 3

_DATED_BY_US = [Source.SITE.value, Source.ONBOARDING.value]
_DAY_BITS = 24


def with_day(numbers: NDArray[np.int64], times: NDArray[np.float64]) -> NDArray[np.int64]:
    """One key for each number on each day. Days before 1970 are negative, hence the mask."""
    days = (np.nan_to_num(times) // SECONDS_PER_DAY).astype(np.int64)
    return numbers << _DAY_BITS | days & ((1 << _DAY_BITS) - 1)


def trust_in(
    reader_ids: NDArray[np.int64], sources: NDArray[np.int8], times: NDArray[np.float64]
) -> NDArray[np.float32]:
    trust = np.ones(len(reader_ids), np.float32)
    own = np.flatnonzero(np.isin(sources, SELF_REPORTED))
    readers, rows, history = np.unique(reader_ids[own], return_inverse=True, return_counts=True)
    accounts = Reader.objects.exclude(user=None).values_list("pk", "user__date_joined")
    joined = {pk: at.timestamp() for pk, at in accounts}
    age = time.time() - np.array([joined.get(pk, 0.0) for pk in readers.tolist()])
    # An app or an uploaded library can claim any dates.
    seen = np.isin(sources[own], _DATED_BY_US) & ~np.isnan(times[own])
    reader_days = np.unique(with_day(rows[seen], times[own][seen]))
    visits = np.bincount(reader_days >> _DAY_BITS, minlength=len(readers))
    earned = (
        np.clip(age / SECONDS_PER_DAY / FULL_AGE_DAYS, 0, 1)
        * np.minimum(history / FULL_HISTORY, 1)
        * np.clip(visits, 1, FULL_VISITS)
        / FULL_VISITS
    )
    trust[own] = np.maximum(earned**2, LEAST_TRUST)[rows]
    return trust
