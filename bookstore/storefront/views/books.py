from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_safe

from bookstore.catalog.cards import BookCard, cards_by_id
from bookstore.catalog.models import Book, BookIdentifier
from bookstore.storefront.book_details import BookDetails, series_in_order
from bookstore.storefront.histograms import book_histogram
from bookstore.storefront.opinions import opinions_of
from bookstore.storefront.rows import Row, book_ids_in
from bookstore.storefront.structured_data import book_metadata
from bookstore.storefront.viewers import remember_view, viewer_of
from recommendations.shelves import Shelves

VOLUMES_IN_STRIP = 16


@require_safe
def book_page(request: HttpRequest, book_id: int, slug: str = "") -> HttpResponse:
    book = cards_by_id([book_id]).get(book_id)
    if book is None:
        return redirect(_merged_into(book_id), permanent=True)
    if slug != book.slug:
        return redirect(book.url, permanent=True)
    details = BookDetails.of(book)
    viewer = viewer_of(request, with_views=False)
    shelves = Shelves(viewer)
    strip = _series_strip(book, details, shelves)
    beside = shelves.beside_book(book.id, avoid=book_ids_in(strip))
    rows = [*strip, *map(Row.of, beside)]
    opinion = opinions_of(request, [book.id, *book_ids_in(rows)])[book.id]
    context = {
        "book": book,
        "details": details,
        "bars": book_histogram(book),
        "forecast": shelves.explain(book.id) if viewer.has_taste and not opinion.stars else None,
        "has_had": viewer.has_had(book.id),
        "not_for_me": book.id in viewer.history.not_for_me_ids,
        "rows": rows,
        "meta": book_metadata(request, book, details),
    }
    response = render(request, "storefront/book.html", context)
    remember_view(request, response, book.id)
    return response


def _merged_into(book_id: int) -> Book:
    return get_object_or_404(
        Book.objects.visible(),
        identifiers__scheme=BookIdentifier.Scheme.PAGE,
        identifiers__value=str(book_id),
    )


def _series_strip(book: BookCard, details: BookDetails, shelves: Shelves) -> list[Row]:
    """The volumes around this one, if there are others."""
    if not (book.series_id and details.series):
        return []
    volumes = shelves.listed_with(book.id, series_in_order(book.series_id))
    if len(volumes) < 2 or book.id not in volumes:
        return []
    start = min(volumes.index(book.id) - VOLUMES_IN_STRIP // 2, len(volumes) - VOLUMES_IN_STRIP)
    cards = list(cards_by_id(volumes[max(start, 0) :][:VOLUMES_IN_STRIP]).values())
    notes = {book.id: "This one"}
    return [Row("", f"{details.series.name}, in order", cards, notes, details.series.url)]
