from typing import Any

from django.contrib.auth.models import User
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_safe

from bookstore.catalog.models import Book
from bookstore.storefront.addresses import public_address
from bookstore.storefront.genres import largest_genres
from bookstore.storefront.opinions import opinions_of
from bookstore.storefront.rows import Row, book_ids_in
from bookstore.storefront.structured_data import summary_of
from bookstore.storefront.viewers import viewer_of
from recommendations.shelves import ShelfItem, ShelfKind, Shelves

GENRES_SHOWN = 12
COVERS_IN_WINDOW = 5


@require_safe
def home(request: HttpRequest) -> HttpResponse:
    viewer = viewer_of(request)
    source = Shelves(viewer)
    shelves = source.home()
    if not shelves and not Book.objects.visible().exists():
        has_staff = User.objects.filter(is_staff=True).exists()
        return render(request, "storefront/empty_shop.html", {"has_staff": has_staff})
    rows = [Row.of(shelf) for shelf in shelves]
    opinions_of(request, book_ids_in(rows))
    context: dict[str, Any] = {
        "rows": rows,
        "genres": largest_genres(GENRES_SHOWN),
        "has_model": source.model_version is not None,
        "address": public_address(request, "/"),
    }
    personal = shelves and shelves[0].key.kind == ShelfKind.FOR_YOU and len(shelves[0].items) > 1
    if personal and request.user.is_authenticated:
        context |= _spotlight(shelves[0].items[0])
        rows[0] = rows[0]._replace(books=rows[0].books[1:])
    elif rows:
        # The end of a row is out of sight, so the window repeats nothing that is beside it.
        context["window"] = rows[0].books[-COVERS_IN_WINDOW:]
    return render(request, "storefront/home.html", context)


def _spotlight(item: ShelfItem) -> dict[str, Any]:
    descriptions = Book.objects.filter(pk=item.book.id).values_list("description", flat=True)
    return {"spotlight": item, "blurb": summary_of(next(iter(descriptions), ""))}
