"""Books that look like one book. An import groups only those that it is sure of."""

import re
from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from bookstore.catalog.models import Book
from bookstore.catalog.people import same_person, surname_key
from bookstore.catalog.titles import Title, same_volume, title_key
from bookstore.staff.merging.pairs import Likeness, Pair, grouped, neighbours, pair, spelt_alike

_SUBTITLE = re.compile(r"\s*[:;]| [-–—] |, or\b")
_NUMBER = re.compile(r"\d+|\b[ivx]+\b")
MOST_SUBTITLES = 2  # With more than this, what comes before the colon is the name of a series.


class _Book(NamedTuple):
    pk: int
    key: str
    author: str
    title: Title


def book_pairs() -> Iterator[Pair]:
    rows = Book.objects.values_list(
        "pk", "title_key", "byline", "title", "series__name", "volume", "last_volume"
    )
    books = [
        _Book(pk, key, byline.partition(", ")[0], Title(title, series or "", volume, last))
        for pk, key, byline, title, series, volume, last in rows
    ]
    for group in grouped(books, lambda book: book.key):
        for one, other in neighbours(group):
            if not (one.author and other.author) and _same_place(one.title, other.title):
                yield pair(one.pk, other.pk, Likeness.ONE_SAYS_LESS, "Same title, no author")
    credited = [book for book in books if book.author]
    for group in grouped(credited, lambda book: surname_key(book.author)):
        for one, other, likeness, why in _alike_in_title(group):
            if same_person(one.author, other.author) and _same_place(one.title, other.title):
                yield pair(one.pk, other.pk, likeness, why)


def _same_place(one: Title, other: Title) -> bool:
    """Volume 1 of one series is not volume 1 of another, though a name may be spelt more fully."""
    shorter, longer = sorted((title_key(one.series), title_key(other.series)), key=len)
    return shorter in longer and same_volume(one, other)


def _alike_in_title(books: list[_Book]) -> Iterator[tuple[_Book, _Book, Likeness, str]]:
    for group in grouped(books, lambda book: book.key):
        for one, other in neighbours(group):
            yield one, other, Likeness.SAME, "Same title and author"

    for one, other in spelt_alike(books, lambda book: book.key, percent=93):
        if _NUMBER.findall(one.key) == _NUMBER.findall(other.key):
            yield one, other, Likeness.RESPELT, "The titles differ by a few letters"

    subtitled = defaultdict(list)
    for book in books:
        main, *subtitle = _SUBTITLE.split(book.title.title, maxsplit=1)
        if subtitle:
            subtitled[title_key(main)].append(book)
    for plain in books:
        longer = subtitled.get(plain.key, [])
        for other in longer if len(longer) <= MOST_SUBTITLES else []:
            if other.key != plain.key and _NUMBER.findall(other.key) == _NUMBER.findall(plain.key):
                yield plain, other, Likeness.ONE_SAYS_LESS, "Only one has a subtitle"
