from collections import defaultdict
from datetime import datetime, time
from typing import Any

import numpy as np
from django.conf import settings
from django.db.models import QuerySet
from django.utils import timezone

from bookstore.catalog.descriptions import plain_text
from bookstore.catalog.models import Book, BookGenre, Credit
from bookstore.catalog.tastes import authors_to_recommend_by
from recommendations.engine.inputs import Books
from recommendations.text.vectors import read_vectors


def read_books(books: QuerySet[Book], *, with_text: bool = True) -> Books:
    """Hidden books too: what readers made of them still says something about the others."""
    text = ("description", "keywords", "tags") if with_text else ()
    rows = list(
        books.order_by("pk").values_list(
            *("pk", "title", "language", "year", "arrived_on", "pages"),
            *("series_id", "series__any_order", "volume", "last_volume", *text),
            named=True,
        )
    )
    authors = authors_to_recommend_by(books)
    contributors = _linked(Credit.objects.filter(book__in=books), "author_id")
    genres = _linked(BookGenre.objects.filter(book__in=books), "genre_id")
    midnight = time(tzinfo=timezone.get_default_timezone())
    ids = np.array([row.pk for row in rows], np.int64)
    vectors = read_vectors(ids) if with_text else np.zeros((0, 0), np.int8)
    return Books(
        ids=ids,
        titles=[row.title for row in rows],
        descriptions=[plain_text(row.description) if with_text else "" for row in rows],
        keywords=[row.keywords if with_text else () for row in rows],
        tags=[row.tags if with_text else () for row in rows],
        languages=[row.language for row in rows],
        author_ids=[authors.get(row.pk, ()) for row in rows],
        contributor_ids=[contributors[row.pk] for row in rows],
        genre_ids=[genres[row.pk] for row in rows],
        series_ids=np.array([row.series_id or 0 for row in rows], np.int64),
        volumes=np.array([row.volume for row in rows], np.float32),
        last_volumes=np.array([row.last_volume for row in rows], np.float32),
        any_order=np.array([bool(row.series__any_order) for row in rows], np.bool_),
        years=np.array([row.year for row in rows], np.float32),
        arrivals=np.array(
            [
                datetime.combine(row.arrived_on, midnight).timestamp() if row.arrived_on else None
                for row in rows
            ],
            np.float64,
        ),
        pages=np.array([row.pages for row in rows], np.float32),
        text_vectors=vectors,
        text_model=settings.TEXT_MODEL if vectors.size else "",
    )


def _linked(links: QuerySet[Any], field: str) -> dict[int, list[int]]:
    linked = defaultdict(list)
    for book_id, other_id in links.values_list("book_id", field):
        linked[book_id].append(other_id)
    return linked
