"""What a visitor says about books before signing in, kept until they do."""

from datetime import timedelta

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.template.defaultfilters import pluralize

from bookstore.catalog.cards import cards_by_id
from bookstore.core.http import View
from bookstore.readers.models import Source
from bookstore.storefront.changes import Change, save_change
from bookstore.storefront.visitors import ListCookie, current_reader

# Short-lived, because the next person at a library's computer is someone else.
_COOKIE = ListCookie("pending", limit=50, lifetime=timedelta(hours=1))


def pending_changes(request: HttpRequest) -> list[Change]:
    return [Change.parse(word) for word in _COOKIE.read(request)]


def hold_changes(request: HttpRequest, response: HttpResponse, changes: list[Change]) -> None:
    held = pending_changes(request)
    for change in changes:
        held = [*(other for other in held if not _replaces(change, other)), change]
    _COOKIE.write(response, [str(change) for change in held if not change.clears])


def _replaces(change: Change, earlier: Change) -> bool:
    same_book = change.book_id == earlier.book_id
    return change.subject == earlier.subject or (same_book and change.ends(earlier.status))


def save_pending_middleware(get_response: View) -> View:
    """Saves them on the first request after signing in, however that came about."""

    def middleware(request: HttpRequest) -> HttpResponse:
        if _COOKIE.name not in request.COOKIES or not (reader := current_reader(request)):
            return get_response(request)
        changes = pending_changes(request)
        books = cards_by_id(change.book_id for change in changes)
        for change in changes:
            if change.book_id in books:
                save_change(reader=reader, change=change, source=Source.SITE)
        if count := len(books):
            marked = f"{count} book{pluralize(count)}"
            messages.success(request, f"We kept what you said about {marked} before signing in.")
        response = get_response(request)
        _COOKIE.write(response, [])
        return response

    return middleware
