"""The list on which a reader picks the book for each doubtful row."""

from django import forms
from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.core.paginator import Paginator
from django.http import HttpResponse, HttpResponseBadRequest
from django.shortcuts import redirect, render

from bookstore.catalog.cards import cards_by_id
from bookstore.catalog.search import search_books
from bookstore.core.errors import Refusal
from bookstore.readers.accounts import reader_of
from bookstore.readers.library.entries import Entry
from bookstore.readers.library.matching import MOST_CANDIDATES
from bookstore.readers.library.review import doubtful_rows, pick_book, skip_rows
from bookstore.storefront.views.account import SignedInRequest

ROWS_ON_A_PAGE = 10


class AnswerForm(forms.Form):
    """Without a book it skips the row, and without a row it skips them all."""

    row = forms.IntegerField(required=False, min_value=1)
    book = forms.IntegerField(required=False, min_value=1)


@login_required
def review(request: SignedInRequest) -> HttpResponse:
    if request.method == "POST":
        return _answer(request)
    rows = doubtful_rows(reader_of(request.user))
    page = Paginator(rows, ROWS_ON_A_PAGE).get_page(request.GET.get("page"))
    searches = {row.pk: request.GET.get(f"find-{row.pk}", "").strip() for row in page}
    offered = {
        row.pk: search_books(query, limit=MOST_CANDIDATES).ids
        if (query := searches[row.pk])
        else row.candidates
        for row in page
    }
    cards = cards_by_id(pk for ids in offered.values() for pk in ids)
    questions = [
        {
            "id": row.pk,
            "entry": Entry.from_json(row.entry),
            "query": searches[row.pk],
            "books": [cards[pk] for pk in offered[row.pk] if pk in cards],
        }
        for row in page
    ]
    context = {"page": page, "questions": questions}
    return render(request, "storefront/library/review.html", context)


def _answer(request: SignedInRequest) -> HttpResponse:
    reader, form = reader_of(request.user), AnswerForm(request.POST)
    if not form.is_valid():
        return HttpResponseBadRequest("That is not one of the choices.")
    row_id, book_id = form.cleaned_data["row"], form.cleaned_data["book"]
    try:
        if book_id:
            book = pick_book(reader=reader, row_id=row_id or 0, book_id=book_id)
            messages.success(request, f"{book.title} is in your books.")
        else:
            skip_rows(reader=reader, row_id=row_id)
    except Refusal as refusal:
        messages.error(request, str(refusal))
    return redirect(request.get_full_path())
