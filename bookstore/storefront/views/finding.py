"""Search and browse."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Any
from urllib.parse import urlencode

from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.template.loader import render_to_string
from django.views.decorators.http import require_safe

from bookstore.catalog.browse import Found, Scores, Sort, browse_books, useful_sorts
from bookstore.catalog.cards import cards_by_id
from bookstore.catalog.filters import UNFILTERED, Filters
from bookstore.catalog.search import LONGEST_QUERY, Results, did_you_mean, search_books
from bookstore.storefront.filter_form import FilterForm
from bookstore.storefront.views.discover import row_for_search
from bookstore.storefront.visitors import current_reader
from recommendations.shelves import Shelves, Viewer

PAGE_SIZE = 42
SUGGESTIONS = 6
FEW_RESULTS = 4
FOR_ME = "for-me"
_FACT_NAMES = {"pages": "length"}


@require_safe
def suggestions(request: HttpRequest) -> HttpResponse:
    """What appears under the search box. It is the same for everyone, so it needs no session."""
    query = _query(request)
    if not query:
        return HttpResponse()
    found = search_books(query, limit=SUGGESTIONS)
    context = {"query": query, "books": cards_by_id(found.ids).values(), "total": found.total}
    return HttpResponse(render_to_string("storefront/finding/suggestions.html", context))


@require_safe
def search(request: HttpRequest) -> HttpResponse:
    query = _query(request)
    if not query:
        return browse(request)
    sorts = {"": "Best match"} | _sorts(request)
    return _results(request, partial(search_books, query), sorts, search_query=query)


@require_safe
def browse(request: HttpRequest) -> HttpResponse:
    return _results(request, browse_books, _sorts(request))


def _query(request: HttpRequest) -> str:
    return request.GET.get("q", "").strip()[:LONGEST_QUERY]


def _sorts(request: HttpRequest) -> dict[str, str]:
    sorts = {sort.value: str(sort.label) for sort in useful_sorts()}
    return sorts | {FOR_ME: "Best for me"} if request.user.is_authenticated else sorts


def _results(
    request: HttpRequest,
    find: Callable[..., Found | Results],
    sorts: dict[str, str],
    **context: str,
) -> HttpResponse:
    """The first of `sorts` is the default."""
    form = FilterForm(request.GET)
    filters = form.filters()
    sort = request.GET["sort"] if request.GET.get("sort") in sorts else next(iter(sorts))
    find = partial(find, sort=_order(request, sort), limit=PAGE_SIZE)
    found = find(filters)
    page = Paginator(range(found.total), PAGE_SIZE).get_page(request.GET.get("page"))
    if page.number > 1:
        found = find(filters, offset=page.start_index() - 1)
    choices = {"form": form, "filtered": filters != UNFILTERED, "sort": sort, "sorts": sorts}
    results: dict[str, Any] = {
        "page": page,
        "books": cards_by_id(found.ids),
        "unsorted": _unsorted(request),
    }
    results |= _unknowns(find, filters, found.total)
    if isinstance(found, Results):
        context["did_you_mean"] = did_you_mean(context["search_query"], found)
        if found.total <= FEW_RESULTS:
            results["row"] = row_for_search(request, context["search_query"], filters, found.ids)
    return render(request, "storefront/finding/results.html", {**context, **choices, **results})


def _unknowns(find: Callable[..., Found | Results], filters: Filters, total: int) -> dict[str, Any]:
    """How many books the filters cannot judge, and what is not known of them."""
    if not (facts := filters.facts_needed()):
        return {}
    otherwise = find(replace(filters, include_unknown=not filters.include_unknown), limit=1).total
    return {
        "unknown_books": abs(otherwise - total),
        "unknown_facts": " or ".join(_FACT_NAMES.get(fact, fact) for fact in facts),
        "unknown_shown": filters.include_unknown,
    }


def _unsorted(request: HttpRequest) -> str:
    """The query of this list's first page, ready for an order to be added."""
    kept = [pair for pair in request.GET.lists() if pair[0] not in ("sort", "page")]
    return f"?{urlencode(kept, doseq=True)}&" if kept else "?"


def _order(request: HttpRequest, sort: str) -> Sort | Scores | None:
    if sort == FOR_ME and (reader := current_reader(request)):
        scores = Scores(*Shelves(Viewer.of_reader(reader)).affinity())
        return scores if len(scores.book_ids) else Sort.POPULAR
    return Sort(sort) if sort else None
