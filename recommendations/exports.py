"""Every reader's and every book's shelf as rows, chosen by the code that fills the pages."""

from collections.abc import Iterator, Sequence
from typing import Any

from bookstore.catalog.models import Book
from bookstore.core.batches import batched
from bookstore.core.errors import Refusal
from bookstore.core.jobs import Progress
from bookstore.core.revisions import revisions_read_once
from bookstore.readers.models import Reader
from recommendations.live import live_model
from recommendations.shelves import Audience, Kind, ShelfFilter, ShelfKey
from recommendations.shelves.labels import Row, label_shelves
from recommendations.shelves.picker import Picker

_DETAILS = ("title", "authors", "score", "predicted_stars", "reason")
RECOMMENDATION_COLUMNS = ("user_id", "rank", "book_id", *_DETAILS)
SIMILAR_COLUMNS = ("book_id", "rank", "similar_book_id", *_DETAILS)
SHELVES_PER_BATCH = 100


def require_model() -> None:
    if live_model(patient=True) is None:
        raise Refusal("The shop has no model yet. Import some books, then run `grundy rebuild`.")


def recommendation_rows(strategy: str, limit: int, progress: Progress) -> Iterator[list[Any]]:
    key, everything = ShelfKey.of_strategy(strategy), ShelfFilter()
    reader_ids = list(Reader.objects.order_by("pk").values_list("pk", flat=True))
    for batch in _batches(reader_ids, "Choosing each reader's books", progress):
        with revisions_read_once():
            readers = list(Reader.objects.filter(pk__in=batch).order_by("pk"))
            shelves = [
                (key, Picker(audience, everything).picks(key, limit))
                for audience in (Audience.of_readers(readers) if readers else [])
            ]
            rows = _rows([reader.external_id for reader in readers], shelves)
        yield from rows


def similar_rows(limit: int, progress: Progress) -> Iterator[list[Any]]:
    books = list(Book.objects.visible().order_by("pk").values_list("pk", "public_id"))
    for batch in _batches(books, "Finding similar books", progress):
        with revisions_read_once():
            picker = Picker(Audience.visitor(), ShelfFilter())
            keys = [ShelfKey(Kind.SIMILAR, pk) for pk, _ in batch]
            shelves = [(key, picker.picks(key, limit)) for key in keys]
            rows = _rows([public_id for _, public_id in batch], shelves)
        yield from rows


def _batches(items: Sequence[Any], stage: str, progress: Progress) -> Iterator[list[Any]]:
    for number, batch in enumerate(batched(items, SHELVES_PER_BATCH)):
        progress(stage, number * SHELVES_PER_BATCH / len(items))
        yield batch


def _rows(owners: list[str], shelves: list[Row]) -> list[list[Any]]:
    return [
        [
            *(owner, rank, item.book.public_id, item.book.title, item.book.byline),
            round(item.score, 4),
            item.predicted_stars and round(item.predicted_stars, 2),
            item.reason.text,
        ]
        for owner, shelf in zip(owners, label_shelves(shelves, None), strict=True)
        for rank, item in enumerate(shelf.items, start=1)
    ]
