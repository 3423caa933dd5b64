"""Each book's count of ratings, sum of stars and copies sold, plain and weighed by trust.

A rating weighs 1, or its reader's trust if they gave it themselves. An excluded reader's is in no
total. Every write of ratings, of one or of many, keeps the totals right through this module.
"""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from typing import Any, NamedTuple

from django.db import connection, transaction
from django.db.models import Case, Count, F, QuerySet, Sum, When

from bookstore.catalog.models import Book
from bookstore.core.batches import batched
from bookstore.core.bulk import lock_rows, update_rows
from bookstore.core.id_lists import IN_LIST, id_list
from bookstore.core.models import Revision
from bookstore.readers.models import IS_SELF_REPORTED, SELF_REPORTED, Rating, Reader, Sale

_WEIGHT = Case(When(IS_SELF_REPORTED, then="reader__trust"), default=1.0)
_COLUMNS = Book.TOTALS + Book.TRUSTED_TOTALS
_READERS_PER_TRANSACTION = 100


class Rater(NamedTuple):
    """What the totals need to know of a reader. Read it after locking their row."""

    excluded: bool
    trust: float


class Additions:
    """Changes to books' totals, gathered so that each book is written once."""

    def __init__(self) -> None:
        self._by_book: dict[int, list[float]] = defaultdict(lambda: [0] * len(_COLUMNS))

    def add_rating(
        self, book_id: int, rater: Rater, stars: float, source: int, sign: int = 1
    ) -> None:
        sums = self._by_book[book_id]
        if not rater.excluded:
            weight = sign * rater.trust if source in SELF_REPORTED else sign
            sums[0] += sign
            sums[1] += sign * stars
            sums[3] += weight
            sums[4] += weight * stars

    def remove_rating(self, book_id: int, rater: Rater, stars: float, source: int) -> None:
        self.add_rating(book_id, rater, stars, source, -1)

    def add_copies(self, book_id: int, copies: int) -> None:
        self._by_book[book_id][2] += copies

    def save(self) -> bool:
        """Whether all the books still exist. It locks them in order."""
        rows = [(*sums, book_id) for book_id, sums in sorted(self._by_book.items())]
        if not rows:
            return True
        with connection.cursor() as cursor:
            if connection.vendor == "sqlite" or len(rows) == 1:
                sums = ", ".join(f"{column} = {column} + %s" for column in _COLUMNS)
                cursor.executemany(f"UPDATE catalog_book SET {sums} WHERE id = %s", rows)
            else:
                # A statement for each book would take longer than writing the ratings does.
                cursor.execute(
                    f"SELECT FROM catalog_book WHERE id {IN_LIST} ORDER BY id FOR NO KEY UPDATE",
                    [id_list(self._by_book)],
                )
                sums = ", ".join(f"{column} = b.{column} + more.{column}" for column in _COLUMNS)
                arrays = ", ".join(["%s::float8[]"] * len(_COLUMNS) + ["%s::bigint[]"])
                cursor.execute(
                    f"UPDATE catalog_book b SET {sums} FROM unnest({arrays}) "
                    f"AS more({', '.join(_COLUMNS)}, id) WHERE b.id = more.id",
                    [f"{{{','.join(map(str, column))}}}" for column in zip(*rows, strict=True)],
                )
            return cursor.rowcount == len(rows)


def set_trust(trust: Mapping[int, float]) -> None:
    """Gives readers, by primary key, a new weight, also in the totals of what they have rated."""
    for batch in batched(sorted(trust), _READERS_PER_TRANSACTION):
        with transaction.atomic():
            readers = Reader.objects.filter(pk__in=batch)
            lock_rows(readers)
            additions = Additions()
            own = Rating.objects.filter(IS_SELF_REPORTED, reader__in=batch)
            rows = own.values_list("reader", "book", "stars", "source")
            before = {row[0]: Rater(*row[1:]) for row in readers.values_list("pk", *Rater._fields)}
            for pk, book_id, stars, source in rows:
                additions.remove_rating(book_id, before[pk], stars, source)
                additions.add_rating(book_id, Rater(before[pk].excluded, trust[pk]), stars, source)
            additions.save()
            update_rows(Reader, ["trust"], [(trust[pk], pk) for pk in before])


@transaction.atomic
def recount_totals(book_ids: Iterable[int]) -> None:
    """Counts again from the rows, after a merge or a deletion."""
    for batch in batched(sorted(set(book_ids))):
        # Waiting for the locks first lets the count see every write that held one.
        lock_rows(Book.objects.filter(pk__in=batch))
        ratings = Rating.objects.filter(book__in=batch, reader__excluded=False)
        rated = _by_book(ratings, Count("*"), Sum("stars"), Sum(_WEIGHT), Sum(_WEIGHT * F("stars")))
        sold = _by_book(Sale.objects.filter(book__in=batch), Sum("quantity"))
        rows = [(*rated.get(pk, [0] * 4), *sold.get(pk, [0]), pk) for pk in batch]
        update_rows(Book, ("rating_count", "star_sum", *Book.TRUSTED_TOTALS, "copies_sold"), rows)


def _by_book(rows: QuerySet[Any], *aggregates: Count | Sum) -> dict[int, list[float]]:
    named = {f"total_{place}": aggregate for place, aggregate in enumerate(aggregates)}
    return {book: totals for book, *totals in rows.values_list("book").annotate(**named)}


@transaction.atomic
def set_excluded(*, reader: Reader, excluded: bool) -> None:
    """Leaves a reader out of every model and average, as for an account that games the ratings.

    They keep their ratings and their own shelves, and are not told.
    """
    Reader.objects.filter(pk=reader.pk).update(excluded=excluded)
    reader.excluded = excluded
    recount_totals(reader.ratings.values_list("book_id", flat=True))
    Revision.bump(Revision.Topic.ACTIVITY)
    Revision.bump(Revision.Topic.DISPLAY)  # For the histograms that web processes keep.
