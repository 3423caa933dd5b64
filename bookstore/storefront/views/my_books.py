"""The books that a reader has rated, bought or put on a list."""

from typing import Any

from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.core.paginator import Paginator
from django.db.models import F, IntegerField, Max, OuterRef, Q, QuerySet, Subquery, Sum
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_POST, require_safe

from bookstore.catalog.cards import BookCard, cards_by_id
from bookstore.catalog.covers import short_title
from bookstore.core.prepared import prepared_filter
from bookstore.core.text import fold
from bookstore.readers.models import Rating, Reader, ReadingStatus, Sale
from bookstore.readers.preferences import set_not_for_me
from bookstore.storefront.addresses import previous_page
from bookstore.storefront.templatetags.books import macros
from bookstore.storefront.visitors import signed_in_reader

PAGE_SIZE = 42
MOST_SEARCH_WORDS = 12
BOUGHT, NOT_FOR_ME = "bought", "not-for-me"
LISTS = {
    "rated": "Rated",
    BOUGHT: "Bought or borrowed",
    **dict(ReadingStatus.Status.choices),
    NOT_FOR_ME: "Not for me",
}
# Most readers never fill these, so an empty one is not worth a tab.
OCCASIONAL = {ReadingStatus.Status.READING, ReadingStatus.Status.ABANDONED, BOUGHT, NOT_FOR_ME}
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
    rows = _rows(reader, name).order_by(*SORTS[sort][1], "-place", "-book_id")
    for word in fold(query).split()[:MOST_SEARCH_WORDS]:
        rows = rows.filter(book__search_text__contains=word)
    book_ids = rows.values_list("book_id", flat=True)
    page = Paginator(book_ids, PAGE_SIZE).get_page(request.GET.get("page"))
    counts = {key: n for row in _lengths(reader.pk) for key, n in zip(LISTS, row, strict=True)}
    books = cards_by_id(page)
    context = {
        "name": name,
        "tabs": [
            (key, label, counts.get(key, 0))
            for key, label in LISTS.items()
            if key not in OCCASIONAL or counts.get(key) or key == name
        ],
        "has_books": bool(counts.get(name)),
        "sorts": sorts,
        "sort": sort,
        "query": query,
        "page": page,
        "books": books,
        "buttons": _mark_buttons(reader, books) if name in (BOUGHT, NOT_FOR_ME) else None,
    }
    return render(request, "storefront/my_books.html", context)


@require_POST
@login_required
def not_for_me(request: HttpRequest) -> HttpResponse:
    marked = "mark" in request.POST
    asked = request.POST.get("mark" if marked else "unmark", "")
    books = cards_by_id([int(asked)] if asked.isdecimal() and len(asked) <= 18 else [])
    if not books:
        raise Http404
    [book] = books.values()
    set_not_for_me(reader=signed_in_reader(request), book_id=book.id, marked=marked)
    outcome = "no longer shapes your shelves" if marked else "counts towards your taste again"
    messages.success(request, f"“{short_title(book.title)}” {outcome}.")
    return redirect(previous_page(request))


def _mark_buttons(reader: Reader, books: dict[int, BookCard]) -> dict[int, str]:
    marked = set(reader.not_for_me.values_list("pk", flat=True))
    return {pk: macros().not_for_me(book, pk in marked) for pk, book in books.items()}


def _rows(reader: Reader | OuterRef, name: str) -> QuerySet[Any]:
    """One for each book, with the `at` and `place` that make it recent."""
    theirs = Q(reader=reader, book__hidden=False)
    if name == BOUGHT:
        books = Sale.objects.filter(theirs).values("book_id")
        kept = books.annotate(copies=Sum("quantity")).filter(copies__gt=0)
        return kept.alias(at=Max("occurred_at"), place=Max("position"))
    if name == NOT_FOR_ME:
        return Reader.not_for_me.through.objects.filter(theirs).alias(at=F("pk"), place=F("pk"))
    if name == "rated":
        return Rating.objects.filter(theirs).alias(at=F("rated_at"), place=F("position"))
    statuses = ReadingStatus.objects.filter(theirs, status=name)
    return statuses.alias(at=F("changed_at"), place=F("position"))


def _length_of(name: str) -> Subquery:
    rows = _rows(OuterRef("pk"), name).values("book_id").order_by()
    return Subquery(rows, IntegerField(), template="(SELECT COUNT(*) FROM (%(subquery)s) listed)")


_lengths = prepared_filter(Reader.objects.values_list(*map(_length_of, LISTS)), "pk")
