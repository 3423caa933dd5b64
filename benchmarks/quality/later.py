"""A split at one moment: the shop holds the past, and a file has the ratings that came later."""

from pathlib import Path

import numpy as np
import pandas as pd

from bookstore.catalog.models import Book
from bookstore.readers.models import Reader
from recommendations.engine.evaluation.splits import Split
from recommendations.engine.inputs import Activity, Signal, Snapshot
from recommendations.engine.interactions import Interactions


def split_before(later: Path, snapshot: Snapshot) -> Split:
    """The file has user_id, book_id and a rating out of five."""
    ratings = pd.read_csv(later, dtype={"user_id": str, "book_id": str})
    readers = ratings["user_id"].map(dict(Reader.objects.values_list("external_id", "pk")))
    books = ratings["book_id"].map(dict(Book.objects.values_list("public_id", "pk")))
    count = len(ratings)
    activity = Activity(
        reader_ids=readers.fillna(0).to_numpy(np.int64),
        book_ids=books.fillna(0).to_numpy(np.int64),
        signals=np.full(count, Signal.RATED, np.int8),
        stars=ratings["rating"].to_numpy(np.float32),
        times=np.full(count, np.nan),
        positions=np.arange(count),
        in_order=np.ones(count, bool),
        receipts=np.zeros(count, np.int64),
    )
    return Split(snapshot, Interactions.of(activity, activity.reader_ids, snapshot.books.ids))
