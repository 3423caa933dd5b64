"""Choosing which row survives a merge, and the list of likely duplicates."""

from typing import Any

from django.contrib import admin, messages
from django.core.paginator import Paginator
from django.db import transaction
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect

from bookstore.core.errors import Refusal
from bookstore.core.jobs import jobs_of
from bookstore.core.models import Job, Revision
from bookstore.staff.merging import duplicates
from bookstore.staff.merging.kinds import KINDS, MOST_IN_A_MERGE, Kind
from bookstore.staff.permissions import require, to_merge
from bookstore.staff.screens import answer_poll, is_poll, progress_context, render_screen

PAIRS_ON_A_PAGE = 25


def merge(request: HttpRequest, kind: str) -> HttpResponse:
    rows = _chosen(request, _permitted(request, kind))
    came_from_duplicates = "duplicates" in request.GET
    back = (
        redirect("admin:duplicates", kind)
        if came_from_duplicates
        else redirect(f"admin:catalog_{kind}_changelist")
    )
    if len(rows) < 2:
        messages.warning(request, "There is nothing to merge. It may have been done already.")
        return back
    survivor = next((row for row in rows if str(row.pk) == request.POST.get("survivor")), None)
    if survivor is None:
        return render_screen(
            request, "staff/merge.html", title=f"Merge {kind}s", kind=kind, rows=rows, back=back.url
        )
    try:
        _merge_and_log(request, KINDS[kind], survivor, [row for row in rows if row != survivor])
    except Refusal as refusal:
        messages.error(request, str(refusal))
    else:
        messages.success(request, f"Merged into “{survivor}”.")
    return back


@transaction.atomic
def _merge_and_log(request: HttpRequest, kind: Kind, survivor: Any, losers: list[Any]) -> None:
    model_admin = admin.site.get_model_admin(type(survivor))
    for loser in losers:
        kind.merge(loser=loser, survivor=survivor)
        model_admin.log_change(request, survivor, f"Merged “{loser}” into this {kind.name}.")


def likely_duplicates(request: HttpRequest, kind: str) -> HttpResponse:
    merged = _permitted(request, kind)
    if request.method == "POST":
        if "search" in request.POST:
            duplicates.start_search()
        elif len(ids := _ids(request.POST.getlist("id"))) == 2:
            duplicates.mark_distinct(kind=kind, ids=ids)
        return redirect(request.get_full_path())

    searches = jobs_of(duplicates.find_duplicates)
    latest = searches.first() or duplicates.start_search()
    if is_poll(request):
        return answer_poll(request, latest)
    search = searches.filter(state=Job.State.DONE).first()
    suspects = duplicates.still_suspected(search, kind) if search else []
    page = Paginator(suspects, PAIRS_ON_A_PAGE).get_page(request.GET.get("page"))
    rows = merged.rows().in_bulk({pk for found in page for pk in found[:2]})
    revision = Revision.current()[Revision.Topic.CATALOGUE]
    return render_screen(
        request,
        "staff/duplicates.html",
        title="Likely duplicates",
        kind=kind,
        kinds=[name for name in KINDS if request.user.has_perms(to_merge(name))],
        search=search,
        out_of_date=search and search.result["revision"] != revision,
        page=page,
        most=duplicates.MOST_PAIRS,
        pairs=[(rows.get(lower), rows.get(higher), why) for lower, higher, why in page],
        **progress_context(latest),
    )


def _permitted(request: HttpRequest, kind: str) -> Kind:
    if kind not in KINDS:
        raise Http404
    require(request, to_merge(kind))
    return KINDS[kind]


def _chosen(request: HttpRequest, kind: Kind) -> list[Any]:
    ids = _ids(request.GET.getlist("id"))[:MOST_IN_A_MERGE]
    return list(kind.rows().filter(pk__in=ids).order_by("-weight", "pk"))


def _ids(texts: list[str]) -> list[int]:
    return [int(text) for text in texts if text.isdecimal() and len(text) < 19]
