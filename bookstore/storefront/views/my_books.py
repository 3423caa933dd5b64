"""The books that a reader has rated or put on a list."""

from typing import Any

from django.contrib.auth.decorators import login_required
from django.core.paginator import Paginator
from django.db.models import Count, F, QuerySet
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_safe

from bookstore.catalog.cards import cards_by_id
from bookstore.core.text import fold
from bookstore.readers.models import Reader, ReadingStatus
from bookstore.storefront.visitors import signed_in_reader

PAGE_SIZE = 42
MOST_SEARCH_WORDS = 12
LISTS = {"rated": "Rated", **dict(ReadingStatus.Status.choices)}
# Only imports and apps fill these, so an empty one is not worth a tab.
OCCASIONAL = {ReadingStatus.Status.READING, ReadingStatus.Status.ABANDONED}
SORTS: dict[str, tuple[str, list[Any]]] = {
    "recent": ("Latest first", [F("at").desc(nulls_last=True)]),
    "title": ("Title", ["book__slug"]),
    "author": ("Author", ["book__byline", "book__slug"]),
    "newest": ("Year published", [F("book__year").desc(nulls_last=True)]),
    "stars": ("Your stars", ["-stars"]),
}


@require_safe
@login_required
def my_books(request: HttpRequest, name: str = "rated") -> HttpResponse:
    if name not in LISTS:
        raise Http404
    reader = signed_in_reader(request)
    sorts = {key: label for key, (label, _) in SORTS.items() if key != "stars" or name == "rated"}
    sort = asked if (asked := request.GET.get("sort", "")) in sorts else "recent"
    query = request.GET.get("q", "").strip()
    rows = _rows(reader, name).order_by(*SORTS[sort][1], "-position", "-pk")
    for word in fold(query).split()[:MOST_SEARCH_WORDS]:
        rows = rows.filter(book__search_text__contains=word)
    book_ids = rows.values_list("book_id", flat=True)
    page = Paginator(book_ids, PAGE_SIZE).get_page(request.GET.get("page"))
    counts = _counts(reader)
    context = {
        "name": name,
        "tabs": [
            (key, label, counts.get(key, 0))
            for key, label in LISTS.items()
            if key not in OCCASIONAL or key in counts or key == name
        ],
        "has_books": bool(counts.get(name)),
        "sorts": sorts,
        "sort": sort,
        "query": query,
        "page": page,
        "books": cards_by_id(page),
    }
    return render(request, "storefront/my_books.html", context)


def _rows(reader: Reader, name: str) -> QuerySet[Any]:
    if name == "rated":
        return reader.ratings.filter(book__hidden=False).alias(at=F("rated_at"))
    return reader.statuses.filter(book__hidden=False, status=name).alias(at=F("changed_at"))


def _counts(reader: Reader) -> dict[str, int]:
    statuses = reader.statuses.filter(book__hidden=False).values_list("status")
    return {"rated": _rows(reader, "rated").count(), **dict(statuses.annotate(Count("pk")))}
