"""The pages of authors, series and genres."""

from typing import Any

from django.core.paginator import Paginator
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_safe

from bookstore.catalog.browse import browse_books
from bookstore.catalog.cards import cards_by_id
from bookstore.catalog.filters import Filters
from bookstore.catalog.models import Author, Genre, Series
from bookstore.catalog.popularity import POPULARITY
from bookstore.storefront.addresses import author_path, genre_path, series_path
from bookstore.storefront.book_details import series_in_order
from bookstore.storefront.genres import largest_genres, stocked_genres
from bookstore.storefront.opinions import opinions_of
from bookstore.storefront.rows import Row, book_ids_in
from bookstore.storefront.viewers import viewer_of
from bookstore.storefront.visitors import current_reader
from recommendations.shelves import ShelfKey, ShelfKind, Shelves

PAGE_SIZE = 42
MOST_GENRES_LISTED = 500


@require_safe
def author_page(request: HttpRequest, author_id: int, slug: str = "") -> HttpResponse:
    author = Author.objects.filter(pk=author_id).first() or get_object_or_404(
        Author, aliases__former_id=author_id
    )
    best_known = author.books.filter(hidden=False).order_by(POPULARITY.desc(), "pk")
    context = _listing(request, best_known.values_list("pk", flat=True))
    if (author.pk, author.slug) != (author_id, slug):
        return redirect(author_path(author.pk, author.slug), permanent=True)
    reader = current_reader(request)
    context["muted"] = reader and reader.muted_authors.contains(author)
    return render(request, "storefront/author.html", {"author": author, **context})


@require_safe
def series_page(request: HttpRequest, series_id: int, slug: str = "") -> HttpResponse:
    series = Series.objects.filter(pk=series_id).first() or get_object_or_404(
        Series, aliases__former_id=series_id
    )
    context = _listing(request, series_in_order(series.pk))
    if (series.pk, series.slug) != (series_id, slug):
        return redirect(series_path(series.pk, series.slug), permanent=True)
    return render(request, "storefront/series.html", {"series": series, **context})


def _listing(request: HttpRequest, book_ids: Any) -> dict[str, Any]:
    """A name with only hidden books has no page, which would give them away."""
    page = Paginator(book_ids, PAGE_SIZE).get_page(request.GET.get("page"))
    if not page.paginator.count:
        raise Http404
    return {"page": page, "books": cards_by_id(page)}


@require_safe
def genre_index(request: HttpRequest) -> HttpResponse:
    return render(request, "storefront/genres.html", {"genres": largest_genres(MOST_GENRES_LISTED)})


@require_safe
def genre_page(request: HttpRequest, slug: str) -> HttpResponse:
    genre = stocked_genres().get(slug)
    if genre is None:
        survivor = get_object_or_404(Genre, aliases__slug=slug)
        if survivor.slug not in stocked_genres():
            raise Http404
        return redirect(genre_path(survivor.slug), permanent=True)
    page = Paginator(range(genre.books), PAGE_SIZE).get_page(request.GET.get("page"))
    in_genre = Filters(genre=(genre.id,))
    found = browse_books(in_genre, offset=page.start_index() - 1, limit=PAGE_SIZE)
    viewer = viewer_of(request)
    rows = []
    # Rows would only repeat a genre that fits on one page.
    if page.number == 1 and page.has_next():
        keys = [ShelfKey(ShelfKind.FOR_YOU)] if viewer.has_taste else []
        keys += [ShelfKey(ShelfKind.TOP_IN_GENRE, genre.id), ShelfKey(ShelfKind.NEW)]
        shelves = Shelves(viewer, in_genre).page(keys)
        rows = [Row.of(shelf, genre_slug=slug) for shelf in shelves]
    opinions_of(request, [*found.ids, *book_ids_in(rows)])
    context = {
        "genre": genre,
        "muted": genre.id in viewer.history.muted_genre_ids,
        "rows": rows,
        "page": page,
        "books": cards_by_id(found.ids),
    }
    return render(request, "storefront/genre.html", context)
