"""Saving stars or a status from a card: JSON for the script, a redirect for a plain form."""

from django.contrib import messages
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import redirect
from django.urls import reverse
from django.utils.http import urlencode
from django.views.decorators.http import require_POST

from bookstore.catalog.cards import cards_by_id
from bookstore.catalog.covers import short_title
from bookstore.core.errors import Refusal
from bookstore.readers.models import ReadingStatus, Source
from bookstore.storefront.addresses import previous_page
from bookstore.storefront.changes import Change, save_change
from bookstore.storefront.opinions import Opinion, opinions_of
from bookstore.storefront.pending import hold_change
from bookstore.storefront.undoing import SEAL_MARK, save_undo, undo_for
from bookstore.storefront.views.engagement import shelves_to_count
from bookstore.storefront.visitors import current_reader
from recommendations.engagement import Event, report
from recommendations.shelves import ShelfKind


@require_POST
def save_opinion(request: HttpRequest) -> HttpResponse:
    try:
        return _save(request, *_change_asked_for(request))
    except Refusal as refusal:
        if _from_script(request):
            return JsonResponse({"error": str(refusal)}, status=400)
        messages.error(request, f"That was not saved. {refusal}")
        return redirect(previous_page(request))


def _change_asked_for(request: HttpRequest) -> tuple[Change, str]:
    """With its seal, if it is an undo."""
    if "enter" in request.POST:
        raise Refusal("Set the stars, then press “Save stars” beside them.")
    text, _, seal = request.POST.get("change", "").partition(SEAL_MARK)
    # A plain form's Save button names a slider, which holds the number.
    if text.endswith(":stars"):
        text += ":" + request.POST.get(f"stars-{text.partition(':')[0]}", "")
    return Change.parse(text), seal


def _save(request: HttpRequest, change: Change, seal: str) -> HttpResponse:
    book = cards_by_id([change.book_id]).get(change.book_id)
    if book is None:
        raise Refusal("This book is no longer in the catalogue.")
    before = opinions_of(request, [book.id])[book.id]
    reader = current_reader(request)
    undo = undo_for(reader, change, before)
    message = change.describe(f"“{short_title(book.title)}”")
    if reader is None:
        message += "" if change.clears else " Join or sign in to keep that."
        response = _answer(request, message, before.after(change), undo, _ways_in(request))
        hold_change(request, response, change)
    else:
        if seal:
            save_undo(reader=reader, undo=change, seal=seal)
        else:
            onboarding = request.POST.get("shelf") == ShelfKind.ONBOARDING
            source = Source.ONBOARDING if onboarding else Source.SITE
            save_change(reader=reader, change=change, source=source)
        response = _answer(request, message, before.after(change), undo, [])
    _count(request, change, before)
    return response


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
