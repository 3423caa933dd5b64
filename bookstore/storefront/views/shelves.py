"""The whole of one shelf."""

from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_safe
from django.views.decorators.vary import vary_on_headers

from bookstore.catalog.cards import cards_by_id
from bookstore.storefront.filter_form import FilterForm
from bookstore.storefront.genres import stocked_genres
from bookstore.storefront.rows import shelf_page
from bookstore.storefront.viewers import viewer_of
from recommendations.shelves import ShelfKey, Shelves, Subject, has_its_subject

PAGE_SIZE = 42


@require_safe
@vary_on_headers("HX-Request")
def see_all(request: HttpRequest, name: str) -> HttpResponse:
    try:
        key = ShelfKey.parse(name)
    except ValueError:
        raise Http404 from None
    form = FilterForm(request.GET)
    if form.errors or not has_its_subject(key):
        raise Http404
    books = cards_by_id([key.subject_id] if key.subject == Subject.BOOK else [])
    context = {
        "page": shelf_page(request, Shelves(viewer_of(request), form.filters()), key, PAGE_SIZE),
        "genre": stocked_genres().get(request.GET.get("genre", "")),
        "subject": books.get(key.subject_id),
    }
    template = "more_books" if "HX-Request" in request.headers else "see_all"
    return render(request, f"storefront/{template}.html", context)
