"""The list on which a reader picks the book for each doubtful row, and changes their mind."""

from collections.abc import Sequence

from django import forms
from django.contrib.auth.decorators import login_required
from django.core.paginator import Paginator
from django.http import HttpResponse, HttpResponseBadRequest
from django.shortcuts import redirect, render
from django_htmx.http import HttpResponseClientRefresh

from bookstore.catalog.cards import cards_by_id
from bookstore.catalog.search import search_books
from bookstore.core.errors import Refusal
from bookstore.readers.accounts import reader_of
from bookstore.readers.library.entries import Entry
from bookstore.readers.library.kept_rows import State, answer_row, kept_rows, skip_doubtful_rows
from bookstore.readers.library.matching import MOST_CANDIDATES
from bookstore.readers.models import KeptRow
from bookstore.storefront.views.account import SignedInRequest

ROWS_ON_A_PAGE = 10
MOST_FOUND = 120  # Enough for all of nearly any author's books.
_OPEN = (State.DOUBTFUL, State.WAITING)


class AnswerForm(forms.Form):
    """With only a row, it skips that row."""

    row = forms.IntegerField(required=False, min_value=1)
    book = forms.IntegerField(required=False, min_value=1)
    undo = forms.BooleanField(required=False)
    skip_all = forms.BooleanField(required=False)


@login_required
def review(request: SignedInRequest) -> HttpResponse:
    if request.method != "POST":
        return _page(request)
    reader, form = reader_of(request.user), AnswerForm(request.POST)
    if not form.is_valid():
        return HttpResponseBadRequest("That is not one of the choices.")
    answer = form.cleaned_data
    row_id, error = answer["row"] or 0, ""
    state = State.DOUBTFUL if answer["undo"] else State.PICKED if answer["book"] else State.SKIPPED
    try:
        if answer["skip_all"]:
            skip_doubtful_rows(reader=reader)
        else:
            answer_row(reader=reader, row_id=row_id, state=state, book_id=answer["book"])
    except Refusal as refusal:
        error = str(refusal)
    if error or "HX-Request" in request.headers:
        return _page(request, row_id, error)
    return redirect(request.get_full_path())  # The browser keeps the form's "#row-7".


def _page(request: SignedInRequest, answered: int = 0, error: str = "") -> HttpResponse:
    """Answered rows stay in the list, so that the others keep their places."""
    rows = kept_rows(reader_of(request.user))
    states = list(rows.exclude(state=State.WAITING).values_list("state", flat=True))
    only = request.GET.get("only", "")
    only = only if only.isalnum() else ""  # A row's key, from a line of the report.
    rows = rows.filter(key=only) if only else rows.exclude(state=State.WAITING)
    first_open = states.index(State.DOUBTFUL) if State.DOUBTFUL in states else 0
    number = request.GET.get("page", first_open // ROWS_ON_A_PAGE + 1)
    page = Paginator(rows, ROWS_ON_A_PAGE).get_page(number)
    searches = {row.pk: request.GET.get(f"find-{row.pk}", "").strip() for row in page}
    if answered and answered not in searches and "HX-Request" in request.headers:
        return HttpResponseClientRefresh()  # The list has changed under the reader.
    shown = {row.pk: _books_to_show(row, searches[row.pk]) for row in page}
    cards = cards_by_id(pk for ids in shown.values() for pk in ids)
    questions = [
        {
            "row": row,
            "entry": (entry := Entry.from_json(row.entry)),
            "open": row.state in _OPEN,
            "query": searches[row.pk],
            "books": [cards[pk] for pk in shown[row.pk] if pk in cards],
            "offer_more": len(row.candidates) >= MOST_CANDIDATES
            and entry.author not in ("", searches[row.pk]),
            "just_answered": row.pk == answered,
            "error": error if row.pk == answered else "",
        }
        for row in page
    ]
    here = f"{request.path}?page={page.number}&only={only}".removesuffix("&only=")
    context = {"page": page, "questions": questions, "left": states.count(State.DOUBTFUL)}
    context |= {"only": only, "here": here}
    return render(request, "storefront/library/review.html", context)


def _books_to_show(row: KeptRow, query: str) -> Sequence[int]:
    if row.state not in _OPEN:
        return [row.picked_id] if row.picked_id else []
    if not query and not row.candidates:
        query = Entry.from_json(row.entry).author
    return search_books(query, limit=MOST_FOUND).ids if query else row.candidates
