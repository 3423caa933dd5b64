"""The whole of one shelf."""

from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_safe
from django.views.decorators.vary import vary_on_headers

from bookstore.catalog.cards import cards_by_id
from bookstore.storefront.counting import is_closed_staff_shelf
from bookstore.storefront.genres import stocked_genres
from bookstore.storefront.shelf_pages import shelf_page
from bookstore.storefront.viewers import viewer_of
from recommendations.shelves import ShelfFilter, ShelfKey, Shelves
from recommendations.shelves.keys import ABOUT_A_BOOK

PAGE_SIZE = 42


@require_safe
@vary_on_headers("HX-Request")
def see_all(request: HttpRequest, name: str) -> HttpResponse:
    try:
        key = ShelfKey.parse(name)
        genre = stocked_genres()[slug] if (slug := request.GET.get("genre")) else None
        subject = (
            cards_by_id([key.subject_id])[key.subject_id] if key.kind in ABOUT_A_BOOK else None
        )
    except (ValueError, KeyError):
        raise Http404 from None
    if is_closed_staff_shelf(key):
        raise Http404
    shelves = Shelves(viewer_of(request), ShelfFilter(genre_ids=[genre.id] if genre else []))
    context = {
        "page": shelf_page(request, shelves, key, PAGE_SIZE),
        "genre": genre,
        "subject": subject,
    }
    template = "more_books" if "HX-Request" in request.headers else "see_all"
    return render(request, f"storefront/{template}.html", context)
