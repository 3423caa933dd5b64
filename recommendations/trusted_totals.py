"""Each book's ratings weighed by trust, saved for the orders that use no model."""

import numpy as np
from django.db import transaction

from bookstore.catalog.models import Book
from bookstore.core.batches import batched
from bookstore.core.bulk import update_rows
from recommendations.engine.inputs import Snapshot
from recommendations.engine.tables import totals


def save_trusted_totals(snapshot: Snapshot) -> None:
    """Writes only the books that differ, in short transactions that lock them in order."""
    activity, book_ids = snapshot.activity, snapshot.books.ids
    size = int(book_ids.max(initial=0)) + 1
    ratings = totals(activity.book_ids, activity.trust * ~np.isnan(activity.stars), size)
    stars = totals(activity.book_ids, activity.trust * np.nan_to_num(activity.stars), size)
    weighed = np.column_stack([ratings, stars, np.arange(size)])[book_ids].round(6).tolist()
    stored = set(Book.objects.values_list(*Book.TRUSTED_TOTALS, "pk"))
    rows = ((count, star_sum, int(pk)) for count, star_sum, pk in weighed)
    for batch in batched(row for row in rows if row not in stored):
        with transaction.atomic():
            update_rows(Book, Book.TRUSTED_TOTALS, batch)
