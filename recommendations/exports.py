"""Every reader's and every book's shelf as rows, chosen by the code that fills the pages."""

from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

from bookstore.catalog.buying import listings
from bookstore.catalog.models import Book
from bookstore.core.batches import batched
from bookstore.core.errors import Refusal
from bookstore.core.jobs import Progress
from bookstore.core.revisions import revisions_read_once
from bookstore.readers.models import Reader
from recommendations.experiments.arms import arrivals
from recommendations.live import live_model
from recommendations.processes import on_every_core
from recommendations.shelves import ShelfItem, ShelfKey, ShelfKind, Viewer
from recommendations.shelves.labels import Row, label_shelves
from recommendations.shelves.picker import Picker

_DETAILS = ("title", "authors", "score", "predicted_stars", "reason")
RECOMMENDATION_COLUMNS = (
    "user_id",
    "rank",
    "book_id",
    *_DETAILS,
    "isbn",
    "price",
    "cover_url",
    "url",
)
SIMILAR_COLUMNS = ("book_id", "rank", "similar_book_id", *_DETAILS)
SHELVES_PER_BATCH = 100

Line = list[Any]


def require_model() -> None:
    if live_model(patient=True) is None:
        raise Refusal("The shop has no model yet. Import some books, then run `grundy rebuild`.")


def recommendation_rows(strategy: str, limit: int, progress: Progress) -> Iterator[Line]:
    reader_ids = list(Reader.objects.order_by("pk").values_list("pk", flat=True))
    work = partial(_for_readers, ShelfKey.of_strategy(strategy), limit)
    return _in_batches(work, reader_ids, partial(progress, "Choosing each reader's books"))


def similar_rows(limit: int, progress: Progress) -> Iterator[Line]:
    books = list(Book.objects.visible().order_by("pk").values_list("pk", "public_id"))
    return _in_batches(
        partial(_for_books, limit), books, partial(progress, "Finding similar books")
    )


def _in_batches(
    work: Callable[[list[Any]], list[Line]], owners: list[Any], progress: Callable[[float], None]
) -> Iterator[Line]:
    Picker(Viewer.visitor())  # Reads the catalogue once, for all the processes.
    batches = list(batched(owners, SHELVES_PER_BATCH))
    for number, lines in enumerate(on_every_core(work, batches), start=1):
        progress(number / len(batches))
        yield from lines


@revisions_read_once()
def _for_readers(key: ShelfKey, limit: int, reader_ids: list[int]) -> list[Line]:
    require_model()
    readers = list(Reader.objects.filter(pk__in=reader_ids).order_by("pk"))
    shelves = [
        (key, Picker(viewer).picks(key, limit))
        for viewer in (Viewer.of_readers(readers) if readers else [])
    ]
    arrivals.flush()  # This process may end before its timer would.
    places = _places([reader.external_id for reader in readers], shelves)
    listed = listings(item.book for *_, item in places)
    return [
        [*_line(owner, rank, item), isbn, "" if price is None else f"{price:.2f}", cover, link]
        for owner, rank, item in places
        for isbn, price, cover, link in [listed[item.book.id]]
    ]


@revisions_read_once()
def _for_books(limit: int, books: list[tuple[int, str]]) -> list[Line]:
    require_model()
    picker = Picker(Viewer.visitor())
    keys = [ShelfKey(ShelfKind.SIMILAR, pk) for pk, _ in books]
    shelves = [(key, picker.picks(key, limit)) for key in keys]
    return [_line(*place) for place in _places([public_id for _, public_id in books], shelves)]


def _line(owner: str, rank: int, item: ShelfItem) -> Line:
    return [
        *(owner, rank, item.book.public_id, item.book.title, item.book.byline),
        round(item.score, 4),
        item.predicted_stars and round(item.predicted_stars, 2),
        item.reason.text,
    ]


def _places(owners: list[str], shelves: list[Row]) -> list[tuple[str, int, ShelfItem]]:
    return [
        (owner, rank, item)
        for owner, shelf in zip(owners, label_shelves(shelves, None), strict=True)
        for rank, item in enumerate(shelf.items, start=1)
    ]
