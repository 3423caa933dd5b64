"""Saving stars or a status from a card: JSON for the script, a redirect for a plain form."""

from functools import reduce

from django.contrib import messages
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import redirect
from django.urls import reverse
from django.utils.http import urlencode
from django.views.decorators.http import require_POST

from bookstore.catalog.cards import cards_by_id
from bookstore.catalog.covers import short_title
from bookstore.core.errors import Refusal
from bookstore.readers.models import Reader, ReadingStatus, Source
from bookstore.storefront.addresses import previous_page
from bookstore.storefront.changes import Change, save_change
from bookstore.storefront.opinions import Opinion, opinions_of
from bookstore.storefront.pending import hold_changes
from bookstore.storefront.undoing import AND_MARK, SEAL_MARK, save_undo, undo_for
from bookstore.storefront.views.engagement import shelves_to_count
from bookstore.storefront.visitors import current_reader
from recommendations.engagement import Event, report
from recommendations.shelves import ShelfKind


@require_POST
def save_opinion(request: HttpRequest) -> HttpResponse:
    try:
        return _save(request, _changes_asked_for(request))
    except Refusal as refusal:
        if _from_script(request):
            return JsonResponse({"error": str(refusal)}, status=400)
        messages.error(request, f"That was not saved. {refusal}")
        return redirect(previous_page(request))


def _changes_asked_for(request: HttpRequest) -> dict[Change, str]:
    """One change, or the two of an undo, each with its seal if it has one."""
    if "enter" in request.POST:
        raise Refusal("Set the stars, then press “Save stars” beside them.")
    text = request.POST.get("change", "")
    # A plain form's Save button names a slider, which holds the number.
    if text.endswith(":stars"):
        text += ":" + request.POST.get(f"stars-{text.partition(':')[0]}", "")
    parts = (part.partition(SEAL_MARK) for part in text.split(AND_MARK, 1))
    seals = {Change.parse(change): seal for change, _, seal in parts}
    if len({change.book_id for change in seals}) > 1:
        raise Refusal("A rating or a reading status is of one book.")
    return seals


def _save(request: HttpRequest, seals: dict[Change, str]) -> HttpResponse:
    changes = list(seals)
    change = changes[0]
    book = cards_by_id([change.book_id]).get(change.book_id)
    if book is None:
        raise Refusal("This book is no longer in the catalogue.")
    before = opinions_of(request, [book.id])[book.id]
    after = reduce(Opinion.after, changes, before)
    reader = current_reader(request)
    undo = undo_for(reader, change, before)
    message = change.describe(f"“{short_title(book.title)}”")
    if before.status and not after.status and change.stars:
        message += f" It is off your “{ReadingStatus.Status(before.status).label}” list."
    if reader is None:
        message += "" if change.clears else " Join or sign in to keep that."
        response = _answer(request, message, after, undo, _ways_in(request))
        hold_changes(request, response, changes)
    else:
        onboarding = request.POST.get("shelf") == ShelfKind.ONBOARDING
        _store(reader, seals, Source.ONBOARDING if onboarding else Source.SITE)
        response = _answer(request, message, after, undo, [])
    _count(request, change, before)
    return response


def _store(reader: Reader, seals: dict[Change, str], source: Source) -> None:
    for change, seal in seals.items():
        if seal:
            save_undo(reader=reader, undo=change, seal=seal)
        else:
            save_change(reader=reader, change=change, source=source)


def _answer(
    request: HttpRequest, message: str, opinion: Opinion, undo: str, links: list[dict[str, str]]
) -> HttpResponse:
    if _from_script(request):
        answer = {"message": message, "opinion": opinion._asdict(), "undo": undo}
        return JsonResponse({**answer, "links": links})
    messages.success(request, message, extra_tags=f"undo:{undo}")
    return redirect(previous_page(request))


def _ways_in(request: HttpRequest) -> list[dict[str, str]]:
    back = urlencode({"next": previous_page(request)})
    return [
        {"label": "Join", "href": reverse("account_signup")},
        {"label": "Sign in", "href": f"{reverse('account_login')}?{back}"},
    ]


def _count(request: HttpRequest, change: Change, before: Opinion) -> None:
    """A change of mind is not a second success for the shelf."""
    for key in shelves_to_count(request)[:1]:
        if change.stars and not before.stars:
            report(key, Event.RATED)
        elif change.status == ReadingStatus.Status.WANT != before.status:
            report(key, Event.WANTED)


def _from_script(request: HttpRequest) -> bool:
    return request.headers.get("Accept") == "application/json"
