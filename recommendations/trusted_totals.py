"""Saves the trust that a rebuild has worked out, for the averages and orders that use no model."""

import numpy as np

from bookstore.readers.models import IS_SELF_REPORTED, LEAST_TRUST, Rating, Reader
from bookstore.readers.totals import set_trust
from recommendations.engine.inputs import Snapshot


def save_trusted_totals(snapshot: Snapshot) -> None:
    """Writes only the readers whose trust has changed."""
    activity = snapshot.activity
    own = Rating.objects.filter(IS_SELF_REPORTED).values("reader")
    stored = dict(Reader.objects.filter(pk__in=own).values_list("pk", "trust"))
    # What the shop sent about a reader weighs 1, so their own trust is the least of their events'.
    # It stays infinite for one whom the snapshot lacks.
    theirs = np.isin(activity.reader_ids, np.fromiter(stored, np.int64), kind="table")
    least = np.full(max(stored, default=0) + 1, np.inf, np.float32)
    np.minimum.at(least, activity.reader_ids[theirs], activity.trust[theirs])
    earned = (np.rint(least / LEAST_TRUST) * LEAST_TRUST).tolist()
    set_trust({pk: earned[pk] for pk, trust in stored.items() if earned[pk] not in (trust, np.inf)})
