"""How ratings are spread over the half stars."""

from collections import Counter
from functools import lru_cache
from typing import NamedTuple

from bookstore.catalog.cards import BookCard
from bookstore.core.models import Revision
from bookstore.core.revisions import current_revisions
from bookstore.core.sql import fetch_all
from bookstore.readers.models import HALF_STARS

# Counting is slow for a much-rated book, and a few more ratings do not change its shape.
RECOUNTED_EVERY = 200
ALWAYS_RECOUNTED_BELOW = 2000

# The index alone gives the counts, so the few excluded readers are taken off afterwards.
_OF_A_BOOK = """
    SELECT stars, COUNT(*) FROM readers_rating WHERE book_id = %s GROUP BY 1
    UNION ALL
    SELECT (SELECT stars FROM readers_rating WHERE reader_id = r.id AND book_id = %s), -COUNT(*)
    FROM readers_reader r WHERE excluded GROUP BY 1
"""
_OF_A_READER = "SELECT stars, COUNT(*) FROM readers_rating WHERE reader_id = %s GROUP BY 1"


class Bar(NamedTuple):
    stars: float
    ratings: int
    share: int  # Percent of all.
    height: int  # Percent of the tallest.


def book_histogram(book: BookCard) -> list[Bar]:
    if book.rating_count < ALWAYS_RECOUNTED_BELOW:
        return _histogram(_OF_A_BOOK, book.id, book.id) if book.rating_count else []
    # Excluding or deleting a reader, and merging books, each change the display's revision.
    revision = current_revisions()[Revision.Topic.DISPLAY]
    return _kept_histogram(book.id, book.rating_count // RECOUNTED_EVERY, revision)


def reader_histogram(reader_id: int) -> list[Bar]:
    return _histogram(_OF_A_READER, reader_id)


@lru_cache(maxsize=4096)
def _kept_histogram(book_id: int, generation: int, revision: int) -> list[Bar]:
    return _histogram(_OF_A_BOOK, book_id, book_id)


def _histogram(query: str, *ids: int) -> list[Bar]:
    """Empty if there are no ratings."""
    found: Counter[float] = Counter()
    for stars, count in fetch_all(query, ids):
        found[stars] += count
    counts = {stars: found[stars] for stars in HALF_STARS}
    total, tallest = sum(counts.values()), max(counts.values())
    return [
        Bar(stars, count, round(100 * count / total), round(100 * count / tallest))
        for stars, count in counts.items()
        if total
    ]


def histogram_html(bars: list[Bar]) -> str:
    """In Python, since a template takes longer to print these numbers than it took to count."""
    label = "".join(f"{bar.stars:g}: {bar.share}%. " for bar in bars if bar.ratings)
    shapes = "".join(
        f'<rect x="{place}0%" width="18" height="{bar.height + 2}">'
        f"<title>{bar.stars:g} stars: {bar.share}%</title></rect>"
        for place, bar in enumerate(bars)
    )
    return (
        '<div class="histogram"><svg viewBox="0 0 200 102" preserveAspectRatio="none" role="img" '
        f'aria-label="Ratings by stars. {label}">{shapes}</svg>'
        '<p aria-hidden="true"><span>½ ★</span><span>5 ★</span></p></div>'
    )
