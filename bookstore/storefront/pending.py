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


def hold_change(request: HttpRequest, response: HttpResponse, change: Change) -> None:
    others = [held for held in pending_changes(request) if held.subject != change.subject]
    _COOKIE.write(response, [str(held) for held in [*others, change] if not held.clears])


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
