"""Asking for a book in words. All that is asked stands in the address, and nothing is kept."""

from typing import NamedTuple

from django.http import HttpRequest, HttpResponse, QueryDict
from django.shortcuts import redirect, render
from django.views.decorators.http import require_safe
from django.views.decorators.vary import vary_on_headers

from bookstore.catalog.cards import cards_by_id
from bookstore.catalog.filters import LENGTHS, UNFILTERED, Filters
from bookstore.catalog.languages import language_name
from bookstore.catalog.lookup import find_books_named
from bookstore.catalog.search import search_books
from bookstore.storefront.filter_form import FilterForm
from bookstore.storefront.genres import stocked_genres
from bookstore.storefront.rows import Row, shelf_page
from bookstore.storefront.viewers import viewer_of
from recommendations.engine.wish import MOODS
from recommendations.shelves import ShelfKey, ShelfKind, Shelves
from recommendations.shelves.shelves import BOOKS_IN_A_ROW
from recommendations.wishes import LONGEST_WISH, MOST_BOOKS, Asked, read_wish

PAGE_SIZE = 28
KEY = ShelfKey(ShelfKind.DISCOVER)
EXAMPLES = (
    "travelling through time",
    "something funny for a ten-year-old",
    "a gripping mystery",
    "a haunted house, but no vampires",
    "life at sea",
)
_LABELS = {
    "age": "For age {}",
    "year_from": "From {}",
    "year_to": "Up to {}",
    "pages_from": "At least {} pages",
    "pages_to": "Up to {} pages",
    "max_price": "Price up to {}",
    "in_stock": "In stock",
}


class Chip(NamedTuple):
    label: str
    without: str  # The address that removes it.


@require_safe
@vary_on_headers("HX-Request")
def discover(request: HttpRequest) -> HttpResponse:
    given = request.GET
    names = [name for name in dict.fromkeys(given.getlist("like")) if name]
    known = find_books_named(name for name in names[:MOST_BOOKS] if "\0" not in name)
    cards = cards_by_id(known.values())
    like = {name: cards[pk] for name, pk in known.items() if pk in cards}
    warnings = []
    if len(like) < len(names):
        warnings.append(f"A book was left out. Name up to {MOST_BOOKS} that are on our shelves.")
    if title := given.get("book", "").strip():
        for card in cards_by_id(search_books(title, limit=1).ids).values():
            return redirect(_address(given, book=[], like=[*like, card.public_id]))
        warnings.append(f"We have no book called “{title[:100]}”. Try describing it instead.")

    form = FilterForm(given)
    words = given.get("q", "").strip()[:LONGEST_WISH]
    moods = [mood for mood in MOODS if mood in given.getlist("mood")]
    asked = read_wish(words, form.filters(), like=list(cards), moods=moods)
    has_asked = bool(words or like or moods or asked.filters != UNFILTERED)
    page = shelf_page(request, _shelves(request, asked), KEY, PAGE_SIZE) if has_asked else None
    if "HX-Request" in request.headers and page:
        return render(request, "storefront/more_books.html", {"page": page})
    chips = [
        *(Chip(each.label, _address(given, q=[each.q_without])) for each in asked.understood),
        *(Chip(f"Like {card.title}", _without(given, "like", name)) for name, card in like.items()),
        *_filter_chips(given, form),
    ]
    shown_in_form = {"age", "max_price", "in_stock", *(menu.name for menu in form.menus())}
    context = {
        "words": words,
        "longest": LONGEST_WISH,
        "moods": {mood: mood in moods for mood in MOODS},
        "room_for_a_book": len(like) < MOST_BOOKS,
        "form": form,
        "kept": [("like", name) for name in like]
        + [
            (name, value)
            for name in form.cleaned_data
            if name not in shown_in_form - {"genre"}
            for value in dict.fromkeys(filter(None, given.getlist(name)))
        ],
        "chips": chips,
        "warnings": warnings,
        "examples": EXAMPLES,
        "page": page,
    }
    return render(request, "storefront/discover.html", context)


def row_for_search(
    request: HttpRequest, query: str, filters: Filters, found: list[int]
) -> Row | None:
    """For a search that has found few books, and may have been a wish."""
    asked = read_wish(query, filters)
    shelf = _shelves(request, asked, found).get(KEY, BOOKS_IN_A_ROW)
    if not shelf.items:
        return None
    title = " · ".join(["Books that may suit", *(each.label for each in asked.understood)])
    address = _address(request.GET, sort=[], page=[])
    return Row.of(shelf)._replace(title=title, see_all=address)


def _shelves(request: HttpRequest, asked: Asked, exclude: list[int] | None = None) -> Shelves:
    # At the counter, the books that were last looked at were another customer's.
    return Shelves(viewer_of(request, with_views=False), asked.filters, exclude or (), asked.wish)


def _filter_chips(given: QueryDict, form: FilterForm) -> list[Chip]:
    filters, genres = form.filters(), stocked_genres()
    chips = [
        Chip(genres[slug].name, _without(given, name, slug))
        for name in ("genre_all", "genre")
        if getattr(filters, name)
        for slug in dict.fromkeys(filter(None, given.getlist(name)))
    ]
    labels = _LABELS | ({"length": LENGTHS[filters.length][0]} if filters.length else {})
    if filters.language:
        chips.append(Chip(language_name(filters.language), _address(given, language=[])))
    return chips + [
        Chip(label.format(value), _address(given, **{name: []}))
        for name, label in labels.items()
        if (value := getattr(filters, name)) is not None
    ]


def _without(given: QueryDict, name: str, value: str) -> str:
    return _address(given, **{name: [other for other in given.getlist(name) if other != value]})


def _address(given: QueryDict, **changes: list[str]) -> str:
    """The first page of the same wish, with these changes."""
    query = QueryDict(mutable=True)
    wanted: dict[str, list[str]] = {**dict(given.lists()), "after": [], "book": [], **changes}
    for name, values in wanted.items():
        query.setlist(name, [value for value in values if value])
    return f"/discover/?{query.urlencode()}"
