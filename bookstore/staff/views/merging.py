"""Choosing which row survives a merge, the list of likely duplicates, and splitting a book."""

from typing import Any

from django.contrib import admin, messages
from django.core.paginator import Paginator
from django.db import transaction
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.urls import reverse

from bookstore.catalog.models import Book
from bookstore.core.errors import Refusal
from bookstore.core.jobs import jobs_of
from bookstore.core.models import Job
from bookstore.staff.guards.repeats import log_added, saved_earlier
from bookstore.staff.long_edits import start_edit
from bookstore.staff.merging import duplicates
from bookstore.staff.merging.in_batches import merge_all
from bookstore.staff.merging.mergeables import MERGEABLES, MOST_IN_A_MERGE, Mergeable
from bookstore.staff.merging.splits import SplitForm, split_book
from bookstore.staff.permissions import SPLIT_BOOK, require, to_merge
from bookstore.staff.screens import answer_poll, is_poll, progress_context, render_screen

PAIRS_ON_A_PAGE = 25
# In the address while staff work through a list, whose merges need no new search each.
_AT_WORK = "page"


def merge(request: HttpRequest, kind: str) -> HttpResponse:
    rows = _chosen(request, _permitted(request, kind))
    came_from_duplicates = "duplicates" in request.GET
    back = (
        redirect(reverse("admin:duplicates", args=[kind], query={_AT_WORK: 1}))
        if came_from_duplicates
        else redirect(f"admin:catalog_{kind}_changelist")
    )
    if len(rows) < 2:
        messages.warning(request, "There is nothing to merge. It may have been done already.")
        return back
    survivor = next((row for row in rows if str(row.pk) == request.POST.get("survivor")), None)
    if survivor is None:
        return render_screen(
            request,
            "staff/merge.html",
            title=f"Merge {MERGEABLES[kind].plural}",
            kind=kind,
            rows=rows,
            back=back.url,
            any_hidden=any(getattr(row, "hidden", False) for row in rows),
        )
    losers = [row for row in rows if row != survivor]
    hidden = ", which is hidden" if getattr(survivor, "hidden", False) else ""
    chosen = {"survivor_id": survivor.pk, "loser_ids": [row.pk for row in losers]}
    return start_edit(
        request,
        merge_all,
        {"kind": kind, "user_id": request.user.pk, **chosen},
        books=sum(row.weight for row in losers) // MERGEABLES[kind].rows_per_book,
        title=f"Merging into “{survivor}”",
        outcome=f"Merged into “{survivor}”{hidden}.",
        back=back.url,
    )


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
    is_arriving = _AT_WORK not in request.GET
    if is_arriving and latest.state == Job.State.DONE and duplicates.is_out_of_date(latest):
        latest = duplicates.start_search()
    search = searches.filter(state=Job.State.DONE).first()
    suspects = duplicates.still_suspected(search, kind) if search else []
    page = Paginator(suspects, PAIRS_ON_A_PAGE).get_page(request.GET.get("page"))
    rows = merged.rows().in_bulk({pk for found in page for pk in found[:2]})
    return render_screen(
        request,
        "staff/duplicates.html",
        title="Likely duplicates",
        kind=kind,
        plural=merged.plural,
        kinds=[each for each in MERGEABLES.values() if request.user.has_perms(to_merge(each.name))],
        search=search,
        out_of_date=search and duplicates.is_out_of_date(search),
        page=page,
        most=duplicates.MOST_PAIRS,
        pairs=[(rows.get(lower), rows.get(higher), why) for lower, higher, why in page],
        **progress_context(latest),
    )


@transaction.atomic
def split(request: HttpRequest, pk: int) -> HttpResponse:
    require(request, SPLIT_BOOK)
    if earlier := saved_earlier(request, Book):
        return _show_split(request, get_object_or_404(Book, pk=earlier))
    book = get_object_or_404(Book, pk=pk)
    form = SplitForm(book, request.POST or None)
    if form.is_valid():
        try:
            new = split_book(book=book, **form.cleaned_data)
        except Refusal as refusal:
            form.add_error(None, str(refusal))
        else:
            model_admin = admin.site.get_model_admin(Book)
            log_added(request, new)
            model_admin.log_change(request, new, f"Split off from “{book}”.")
            model_admin.log_change(request, book, f"Split “{new}” off from this book.")
            return _show_split(request, new)
    return render_screen(request, "staff/split.html", title=f"Split “{book}”", book=book, form=form)


def _show_split(request: HttpRequest, new: Book) -> HttpResponse:
    messages.success(request, f"“{new}” is now a book of its own. Check its details.")
    return redirect("admin:catalog_book_change", new.pk)


def _permitted(request: HttpRequest, kind: str) -> Mergeable:
    if kind not in MERGEABLES:
        raise Http404
    require(request, to_merge(kind))
    return MERGEABLES[kind]


def _chosen(request: HttpRequest, kind: Mergeable) -> list[Any]:
    ids = _ids(request.GET.getlist("id"))[:MOST_IN_A_MERGE]
    return list(kind.rows().filter(pk__in=ids).order_by(*kind.keep_first))


def _ids(texts: list[str]) -> list[int]:
    return [int(text) for text in texts if text.isdecimal() and len(text) < 19]
