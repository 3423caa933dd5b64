"""What a shelf or a list shows of a book, read in one query."""

from collections.abc import Iterable
from typing import NamedTuple

from django.core.files.storage import default_storage

from bookstore.catalog.models.book import book_path
from bookstore.catalog.popularity import average_stars
from bookstore.core.id_lists import IN_LIST, id_list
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
    trusted_ratings: float
    trusted_stars: float

    @property
    def url(self) -> str:
        return book_path(self.id, self.slug)

    @property
    def cover(self) -> str:
        """The address of its cover, or "" if it has none."""
        return default_storage.url(self.cover_file) if self.cover_file else self.cover_url

    @property
    def volume_label(self) -> str:
        if self.volume is None:
            return ""
        if self.last_volume is None:
            return f"Book {self.volume:g}"
        return f"Books {self.volume:g}–{self.last_volume:g}"

    @property
    def average_stars(self) -> float | None:
        return average_stars(self.trusted_stars, self.trusted_ratings)


# PostgreSQL takes several times as long to plan two joins as to run these subqueries.
_SELECT_VISIBLE = f"""
    SELECT id, public_id, title, slug, byline, year, series_id,
           (SELECT name FROM catalog_series WHERE id = b.series_id), volume, last_volume,
           (SELECT slug FROM catalog_genre WHERE id = b.main_genre_id),
           cover, cover_url, in_stock, rating_count, trusted_ratings, trusted_stars
    FROM catalog_book b WHERE id {IN_LIST} AND NOT hidden
"""


def cards_by_id(book_ids: Iterable[int]) -> dict[int, BookCard]:
    """In the order given. Hidden and deleted books are left out."""
    wanted = dict.fromkeys(map(int, book_ids))
    rows = fetch_all(_SELECT_VISIBLE, [id_list(wanted)]) if wanted else []
    found = {row[0]: BookCard._make(row) for row in rows}
    return {book_id: found[book_id] for book_id in wanted if book_id in found}
