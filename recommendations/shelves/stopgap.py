"""Shelves straight from the database, for a shop or a book that no model knows yet."""

from collections.abc import Collection

from django.db.models import Q, QuerySet
from django.utils import timezone

from bookstore.catalog.models import Book, BookGenre, Credit
from bookstore.catalog.popularity import POPULARITY_IF_LIKED
from recommendations.engine.inputs import History
from recommendations.engine.picks import Pick, Reason, ReasonKind
from recommendations.shelves.keys import ShelfKey, ShelfKind

_BY_POPULARITY = frozenset(
    {
        *(
            ShelfKind.FOR_YOU,
            ShelfKind.ITEM_BASED,
            ShelfKind.USER_BASED,
            ShelfKind.CONTENT_BASED,
            ShelfKind.ONBOARDING,
        ),
        *(ShelfKind.POPULAR, ShelfKind.POPULAR_WITH_AGE, ShelfKind.POPULAR_IN_REGION),
    }
)


def stopgap_picks(
    key: ShelfKey, books: QuerySet[Book], history: History, limit: int, avoid: Collection[int]
) -> list[Pick]:
    order, reason = ["-score", "pk"], None
    if key.kind == ShelfKind.NEW:
        books = books.filter(arrived_on__lte=timezone.localdate())
        order, reason = ["-arrived_on", "pk"], ReasonKind.NEW
    elif key.kind == ShelfKind.TOP_IN_GENRE:
        books = books.filter(genres=key.subject_id)
    elif key.kind in (ShelfKind.SIMILAR, ShelfKind.SIMILAR_CONTENT):
        books = books.filter(_shares_author_or_genre(key.subject_id)).exclude(pk=key.subject_id)
    elif key.kind not in _BY_POPULARITY:
        return []
    if history.muted_genre_ids:
        books = books.exclude(genres__in=history.muted_genre_ids)
    if history.muted_author_ids:
        books = books.exclude(authors__in=history.muted_author_ids)
    rows = books.annotate(score=POPULARITY_IF_LIKED).order_by(*order).values_list("pk", "score")
    return [
        Pick(
            pk, score, Reason(reason or (ReasonKind.POPULAR if score > 0 else ReasonKind.CATALOGUE))
        )
        for pk, score in rows[: limit + len(avoid)]
        if pk not in avoid
    ][:limit]


def _shares_author_or_genre(book_id: int) -> Q:
    by_author = Credit.objects.filter(author__credits__book=book_id)
    in_genre = BookGenre.objects.filter(genre__book_links__book=book_id)
    return Q(pk__in=by_author.values("book")) | Q(pk__in=in_genre.values("book"))
