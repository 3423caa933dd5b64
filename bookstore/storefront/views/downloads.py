"""A reader's own data, to take away."""

from django.contrib.auth.decorators import login_required
from django.http import HttpResponse, JsonResponse
from django.views.decorators.http import require_safe

from bookstore.core.tables.writing import csv_chunks
from bookstore.letters.subscriptions import letter_details
from bookstore.readers.accounts import reader_of
from bookstore.readers.library.exporting import HEADER, library_rows
from bookstore.readers.profiles import personal_details
from bookstore.storefront.views.account import SignedInRequest


@login_required
@require_safe
def books(request: SignedInRequest) -> HttpResponse:
    chunks = csv_chunks(HEADER, library_rows(reader_of(request.user)), for_excel=True)
    return _download(HttpResponse(chunks, "text/csv; charset=utf-8"), "my-books.csv")


@login_required
@require_safe
def details(request: SignedInRequest) -> HttpResponse:
    reader = reader_of(request.user)
    details = personal_details(reader) | letter_details(reader)
    layout = {"indent": 2, "ensure_ascii": False}
    return _download(JsonResponse(details, json_dumps_params=layout), "my-details.json")


def _download(response: HttpResponse, name: str) -> HttpResponse:
    response["Content-Disposition"] = f'attachment; filename="{name}"'
    response["Cache-Control"] = "private, no-store"
    return response
