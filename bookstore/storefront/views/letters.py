"""Asking for the letter, and the pages that its links lead to."""

from urllib.parse import urlencode, urlsplit

from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.http import Http404, HttpRequest, HttpResponse, HttpResponseRedirect
from django.shortcuts import redirect, render
from django.views.decorators.cache import never_cache
from django.views.decorators.csrf import csrf_exempt
from django.views.decorators.http import require_POST, require_safe

from bookstore.catalog.buying import listings
from bookstore.catalog.cards import cards_by_id
from bookstore.core.errors import Refusal
from bookstore.letters.links import read_book_link, read_stop_link
from bookstore.letters.subscriptions import Frequency, choose_frequency, missing_settings
from bookstore.readers.models import Reader
from bookstore.readers.recommendation_ids import lasting_id
from bookstore.storefront.addresses import public_address
from bookstore.storefront.views.engagement import is_crawler
from bookstore.storefront.visitors import signed_in_reader
from recommendations.engagement import Event, report
from recommendations.shelves import ShelfKey


@login_required
@require_POST
def choose(request: HttpRequest) -> HttpResponse:
    frequency = request.POST.get("frequency", "")
    if missing_settings() or frequency not in Frequency.values:
        raise Http404
    try:
        choose_frequency(reader=signed_in_reader(request), frequency=frequency)
    except Refusal as refusal:
        messages.error(request, str(refusal))
    else:
        messages.success(request, f"Saved: {Frequency(frequency).label.lower()}.")
    return redirect("storefront:account")


@csrf_exempt  # RFC 8058: a mail program posts here, with no cookie, and follows no redirect.
@never_cache
def stop(request: HttpRequest, token: str) -> HttpResponse:
    """Only a POST stops the letter, since scanners open every link in a mail."""
    reader_id = read_stop_link(token)
    stopped = request.method == "POST"
    if stopped and (reader := Reader.objects.filter(pk=reader_id or 0).first()):
        choose_frequency(reader=reader, frequency=Frequency.NEVER)
    context = {"is_valid": bool(reader_id), "stopped": stopped}
    return render(request, "letters/stop.html", context, status=200 if reader_id else 404)


@require_safe
@never_cache
def open_book(request: HttpRequest, token: str) -> HttpResponse:
    if not (link := read_book_link(token)):
        raise Http404
    if not (book := cards_by_id([link.book_id]).get(link.book_id)):
        return redirect(f"/books/{link.book_id}/")  # Which knows what it was merged into.
    if request.method == "GET" and not is_crawler(request):
        reader = Reader.objects.filter(pk=link.reader_id).first()
        key, visit = ShelfKey.parse(link.shelf), f"letter {link.reader_id}"
        report(key, Event.CLICKED, book_id=book.id, reader=reader, visit=visit)
    page = listings([book])[book.id].link
    if page == public_address(request, book.url):
        return HttpResponseRedirect(page)
    # The shop's own site can carry this on to the order.
    parts, credit = urlsplit(page), urlencode({"recommendation_id": lasting_id(link.shelf)})
    return HttpResponseRedirect(
        parts._replace(query=f"{parts.query}&{credit}".lstrip("&")).geturl()
    )
