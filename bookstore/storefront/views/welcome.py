"""A new reader's first minute: genres, then a grid of books to rate."""

from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_http_methods, require_safe
from django.views.decorators.vary import vary_on_headers

from bookstore.readers.preferences import choose_genres, chosen_genres
from bookstore.storefront.genres import largest_genres
from bookstore.storefront.rows import shelf_page
from bookstore.storefront.viewers import viewer_of
from bookstore.storefront.visitors import signed_in_reader
from recommendations.shelves import ShelfKey, ShelfKind, Shelves

GENRES_OFFERED = 48
# Few at a time, so that the next are chosen after the reader has answered these.
BOOKS_AT_A_TIME = 14
RATINGS_TO_AIM_FOR = 5


@require_http_methods(["GET", "HEAD", "POST"])
@login_required
def welcome(request: HttpRequest) -> HttpResponse:
    genres = largest_genres(GENRES_OFFERED)
    if not genres:
        return redirect("storefront:welcome_books")
    reader = signed_in_reader(request)
    if request.method == "POST":
        ticked = request.POST.getlist("genre")
        choose_genres(reader=reader, genre_ids=[g.id for g in genres if g.slug in ticked])
        return redirect("storefront:welcome_books")
    chosen = set(chosen_genres(reader).values_list("pk", flat=True))
    return render(request, "storefront/welcome.html", {"genres": genres, "chosen": chosen})


@require_safe
@login_required
@vary_on_headers("HX-Request")
def welcome_books(request: HttpRequest) -> HttpResponse:
    shelves = Shelves(viewer_of(request))
    page = shelf_page(request, shelves, ShelfKey(ShelfKind.ONBOARDING), BOOKS_AT_A_TIME)
    context = {"page": page._replace(row=page.row._replace(notes={})), "on_scroll": True}
    if "HX-Request" in request.headers:
        return render(request, "storefront/more_books.html", context)
    return render(request, "storefront/welcome_books.html", context | _progress(request))


@require_safe
@login_required
def welcome_progress(request: HttpRequest) -> HttpResponse:
    return render(request, "storefront/welcome_progress.html", _progress(request))


def _progress(request: HttpRequest) -> dict[str, int]:
    return {"rated": signed_in_reader(request).ratings.count(), "aim": RATINGS_TO_AIM_FOR}
