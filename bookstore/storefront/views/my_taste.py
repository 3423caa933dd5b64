"""The reader's content profile as charts, and muting."""

from collections.abc import Callable, Mapping
from typing import Any, NamedTuple

from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST, require_safe

from bookstore.catalog.models import Author, Genre
from bookstore.readers.preferences import chosen_genres, set_muted
from bookstore.storefront.addresses import author_path, genre_path, previous_page
from bookstore.storefront.genres import stocked_genres
from bookstore.storefront.histograms import reader_histogram
from bookstore.storefront.viewers import viewer_of
from bookstore.storefront.visitors import signed_in_reader
from recommendations.shelves import Shelves

LIKES, DISLIKES, KEYWORDS, KEYWORD_SIZES = 10, 4, 30, 4


class Share(NamedTuple):
    id: int
    name: str
    url: str
    percent: int
    length: int  # Percent of the longest bar.
    liked: bool
    muted: bool


@require_safe
@login_required
def my_taste(request: HttpRequest) -> HttpResponse:
    reader = signed_in_reader(request)
    shelves = Shelves(viewer_of(request, with_views=False))
    taste = shelves.taste()
    muted_genres, muted_authors = list(reader.muted_genres.all()), list(reader.muted_authors.all())
    bars = reader_histogram(reader.pk)
    rated = sum(bar.ratings for bar in bars)
    context = {
        "genres": _shares(Genre, taste.genres, muted_genres, lambda _, slug: genre_path(slug)),
        "authors": _shares(Author, taste.authors, muted_authors, author_path),
        "has_dislikes": min([0, *taste.genres.values(), *taste.authors.values()]) < 0,
        "keywords": _keyword_sizes(taste.keywords),
        "bars": bars,
        "rated": rated,
        "average": rated and sum(bar.stars * bar.ratings for bar in bars) / rated,
        "has_genres": bool(stocked_genres()),
        "favourites": chosen_genres(reader),
        "muted_genres": muted_genres,
        "muted_authors": muted_authors,
        "has_model": shelves.model_version is not None,
    }
    return render(request, "storefront/my_taste.html", context)


@require_POST
@login_required
def mute(request: HttpRequest, kind: str, subject_id: int) -> HttpResponse:
    muted = "unmute" not in request.POST
    subjects: QuerySet[Any] = (Genre if kind == "genre" else Author).objects.all()
    if muted:
        subjects = subjects.filter(books__hidden=False).distinct()
    subject = get_object_or_404(subjects, pk=subject_id)
    set_muted(reader=signed_in_reader(request), subject=subject, muted=muted)
    messages.success(
        request, f"{subject} {'will stay off' if muted else 'is back on'} your shelves."
    )
    return redirect(previous_page(request))


def _shares(
    model: type[Genre | Author],
    weights: Mapping[int, float],
    muted: list[Genre] | list[Author],
    path: Callable[[int, str], str],
) -> list[Share]:
    liked = [pk for pk, weight in weights.items() if weight > 0][:LIKES]
    disliked = [pk for pk, weight in weights.items() if weight < 0][-DISLIKES:]
    named = model.objects.in_bulk([*liked, *disliked])
    longest = max((abs(weights[pk]) for pk in named), default=1)
    return [
        Share(
            id=pk,
            name=named[pk].name,
            url=path(pk, named[pk].slug),
            percent=round(100 * abs(weights[pk])),
            length=max(2, round(100 * abs(weights[pk]) / longest)),
            liked=weights[pk] > 0,
            muted=named[pk] in muted,
        )
        for pk in [*liked, *disliked]
        if pk in named
    ]


def _keyword_sizes(weights: Mapping[str, float]) -> list[tuple[str, int]]:
    """In alphabetical order, each with a size from 1 up."""
    liked = [(word, weight) for word, weight in weights.items() if weight > 0][:KEYWORDS]
    return sorted((word, max(1, round(KEYWORD_SIZES * w / liked[0][1]))) for word, w in liked)
