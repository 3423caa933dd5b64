"""The genres that have books to show."""

from typing import NamedTuple

from django.db.models import Count

from bookstore.catalog.cover_styles import style_for
from bookstore.catalog.models import Genre
from bookstore.core.models import Revision
from bookstore.core.revisions import kept_until_changed
from bookstore.storefront.addresses import genre_path


class StockedGenre(NamedTuple):
    id: int
    name: str
    slug: str
    books: int

    @property
    def url(self) -> str:
        return genre_path(self.slug)

    @property
    def palette(self) -> str:
        palettes = style_for(self.slug).palettes
        return palettes[self.id % len(palettes)]

    @property
    def motif(self) -> str:
        scenes = style_for(self.slug).scenes
        return scenes[self.id % len(scenes)]


@kept_until_changed(Revision.Topic.CATALOGUE)
def stocked_genres() -> dict[str, StockedGenre]:
    """By slug, largest first."""
    genres = Genre.objects.filter(books__hidden=False).annotate(size=Count("books"))
    rows = genres.order_by("-size", "name").values_list("pk", "name", "slug", "size")
    return {row[2]: StockedGenre(*row) for row in rows}


def largest_genres(limit: int) -> list[StockedGenre]:
    """In alphabetical order."""
    return sorted(list(stocked_genres().values())[:limit], key=lambda genre: genre.slug)
