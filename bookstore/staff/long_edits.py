"""A merge or a bulk edit is made at once if it is small, and is otherwise a job with progress."""

import hashlib
from collections.abc import Callable
from datetime import timedelta
from typing import Any

from django.contrib import messages
from django.db.models import Q, QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.utils import timezone
from django.utils.module_loading import import_string

from bookstore.core.errors import Refusal
from bookstore.core.importing.run import ImportRun
from bookstore.core.jobs import JobRun, enqueue, jobs_of
from bookstore.core.models import Job

Edit = Callable[..., None]
"""A module's function of an `ImportRun` and JSON values. It may be run again after a crash."""

MOST_BOOKS_IN_A_REQUEST = 2000
TURN_SECONDS = 0.1  # Shorter than an import's: an edit is soon done, even with more gaps.
FAILURE_SHOWN_FOR = timedelta(days=1)


def is_long(books: int) -> bool:
    return books > MOST_BOOKS_IN_A_REQUEST


def start_edit(
    request: HttpRequest,
    edit: Edit,
    arguments: dict[str, Any],
    *,
    books: int,
    title: str,
    outcome: str,
    back: str = "",
) -> HttpResponse:
    """Leads `back`, or else to this page, by way of a progress bar if there are many `books`."""
    back = back or request.get_full_path()
    if is_long(books):
        work = {"edit": f"{edit.__module__}.{edit.__name__}", "arguments": arguments}
        key = hashlib.sha256(repr([request.user.pk, work]).encode()).hexdigest()  # A double click.
        words = {"title": title, "outcome": outcome, "back": back}
        job = enqueue(run_edit, work | words, key=f"edit {key}", owner_id=request.user.pk)
        return redirect("admin:edit", job.pk)
    try:
        edit(ImportRun(), **arguments)
    except Refusal as refusal:
        messages.error(request, str(refusal))
    else:
        messages.success(request, outcome)
    return redirect(back)


def run_edit(run: JobRun, *, edit: str, arguments: dict[str, Any], **words: str) -> None:
    import_string(edit)(ImportRun(progress=run.report, turn_seconds=TURN_SECONDS), **arguments)


def edits_of(request: HttpRequest) -> QuerySet[Job]:
    return jobs_of(run_edit).filter(owner=request.user.pk)


def edits_to_watch(request: HttpRequest) -> QuerySet[Job, Any]:
    """Those under way, and those that may have failed after their page was left."""
    failed = Q(state=Job.State.FAILED, finished_at__gt=timezone.now() - FAILURE_SHOWN_FOR)
    jobs = edits_of(request).filter(Q(state__in=Job.UNFINISHED) | failed)
    return jobs.values("pk", "state", "parameters__title")
