"""Bringing a library, and taking it away."""

from collections import Counter
from typing import Any

from allauth.core import ratelimit
from django import forms
from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.core.paginator import Paginator
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_safe
from django_htmx.http import HttpResponseClientRefresh

from bookstore.catalog.cards import cards_by_id
from bookstore.core.errors import Refusal
from bookstore.readers.accounts import reader_of
from bookstore.readers.library.kept_rows import (
    UNMATCHED,
    State,
    forget_library,
    kept_rows,
    last_report,
    unmatched_rows,
)
from bookstore.readers.library.reading import MAX_BYTES, MAX_ROWS
from bookstore.readers.library.uploads import imports_of, start_import
from bookstore.readers.models import Reader
from bookstore.storefront.views.account import SignedInRequest

LINES_ON_A_PAGE = 50


class UploadForm(forms.Form):
    file = forms.FileField(
        label="Your export",
        label_suffix="",
        help_text=f"CSV or TSV, up to {MAX_BYTES // 2**20} MB and {MAX_ROWS:,} books.",
    )


@login_required
def library_import(request: SignedInRequest) -> HttpResponse:
    reader = reader_of(request.user)
    form = UploadForm(request.POST, request.FILES) if request.method == "POST" else UploadForm()
    status = 200
    if form.is_valid() and not ratelimit.consume(request, action="library_upload"):
        form.add_error("file", "That is a lot of files. Try again in an hour.")
        status = 429
    if form.is_valid():
        try:
            start_import(reader=reader, upload=form.cleaned_data["file"])
            return redirect("storefront:library_import")
        except Refusal as refusal:
            form.add_error("file", str(refusal))
    context = {"form": form, "job": imports_of(reader).first(), **_last_import(request, reader)}
    return render(request, "storefront/library/import.html", context, status=status)


def _last_import(request: SignedInRequest, reader: Reader) -> dict[str, Any]:
    if not (report := last_report(reader)):
        return {}
    counts = report.counts()
    shown = next((one for one in counts if one == request.GET.get("rows")), None)
    lines = [line for line in report.lines if line.result == shown]
    page = Paginator(lines, LINES_ON_A_PAGE).get_page(request.GET.get("page"))
    books = cards_by_id(line.book_id for line in page if line.book_id)
    kept = dict(kept_rows(reader).values_list("key", "state"))
    states = Counter(kept.values())
    return {
        "report": report,
        "counts": counts,
        "shown": shown,
        "page": page,
        "lines": [(line, books.get(line.book_id or 0)) for line in page],
        "answerable": {line.key for line in page} & kept.keys(),
        "doubtful": states[State.DOUBTFUL],
        "answered": states[State.PICKED] + states[State.SKIPPED],
        "kept": sum(states[state] for state in UNMATCHED),
        "likely": states[State.LIKELY],
    }


@login_required
@require_safe
def progress(request: SignedInRequest) -> HttpResponse:
    job = imports_of(reader_of(request.user)).first()
    if job is None or job.is_finished:
        return HttpResponseClientRefresh()
    return render(request, "storefront/library/progress.html", {"job": job})


@login_required
def forget(request: SignedInRequest) -> HttpResponse:
    reader = reader_of(request.user)
    if request.method != "POST":
        context = {"kept": unmatched_rows(reader).count()}
        return render(request, "storefront/library/forget.html", context)
    forget_library(reader=reader)
    messages.success(request, "The report and the kept rows are gone. Your ratings stay.")
    return redirect("storefront:library_import")
