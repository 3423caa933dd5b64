"""What a shelf or a list shows of a book, read in one query."""

from collections.abc import Iterable
from typing import NamedTuple

from django.core.files.storage import default_storage

from bookstore.catalog.models.book import book_path
from bookstore.core.batches import batched
from bookstore.core.sql import fetch_all


class BookCard(NamedTuple):
    id: int
    public_id: str
    title: str
    slug: str
    byline: str
    year: int | None
    series_id: int | None
    series_name: str | None
    volume: float | None
    last_volume: float | None
    genre_slug: str | None
    cover_file: str
    cover_url: str
    in_stock: bool
    rating_count: int
    star_sum: float

    @property
    def url(self) -> str:
        return book_path(self.id, self.slug)

    @property
    def cover(self) -> str:
        """The address of its cover, or "" if it has none."""
        return default_storage.url(self.cover_file) if self.cover_file else self.cover_url

    @property
    def average_stars(self) -> float | None:
        return self.star_sum / self.rating_count if self.rating_count else None


_SELECT_VISIBLE = """
    SELECT b.id, b.public_id, b.title, b.slug, b.byline, b.year, b.series_id, s.name, b.volume,
           b.last_volume, g.slug, b.cover, b.cover_url, b.in_stock, b.rating_count, b.star_sum
    FROM catalog_book b
    LEFT JOIN catalog_series s ON s.id = b.series_id
    LEFT JOIN catalog_genre g ON g.id = b.main_genre_id
    WHERE NOT b.hidden
"""


def cards_by_id(book_ids: Iterable[int]) -> dict[int, BookCard]:
    """In the order given. Hidden and deleted books are left out."""
    wanted = dict.fromkeys(map(int, book_ids))
    found = {
        row[0]: BookCard._make(row)
        for batch in batched(wanted)
        for row in fetch_all(f"{_SELECT_VISIBLE} AND b.id IN ({','.join(map(str, batch))})")
    }
    return {book_id: found[book_id] for book_id in wanted if book_id in found}
