"""Matching kept rows once their books arrive."""

from datetime import datetime
from typing import Any

from django.db import transaction
from django.db.models import Exists, F, OuterRef, QuerySet
from django.utils import timezone

from bookstore.catalog.index.following import LATEST_COMMIT
from bookstore.catalog.models import Book, BookIdentifier, Credit, Edition
from bookstore.catalog.people import surname_key
from bookstore.core.batches import batched
from bookstore.core.jobs import JobRun, enqueue
from bookstore.core.models import Revision
from bookstore.readers.library.entries import Entry
from bookstore.readers.library.importing import state_for
from bookstore.readers.library.matching import Match, match_entries
from bookstore.readers.library.review import unmatched_rows
from bookstore.readers.library.saving import best_for_each_book, save_entries
from bookstore.readers.models import KeptRow, Library, Reader


def notice_arrivals() -> None:
    if _unchecked(Revision.current()[Revision.Topic.CATALOGUE]).exists():
        enqueue(match_kept_rows, key="match-kept-rows")


def match_kept_rows(run: JobRun) -> dict[str, Any]:
    started_at, revision = timezone.now(), Revision.current()[Revision.Topic.CATALOGUE]
    checked = dict(_unchecked(revision).values_list("pk", "checked_at"))
    changed = _clues_of_books_changed_since(min(checked.values(), default=started_at))
    unmatched = KeptRow.objects.exclude(state=KeptRow.State.PICKED).order_by("pk")
    touched = [
        pk
        for libraries in batched(checked)
        for pk, clues in unmatched.filter(library__in=libraries).values_list("pk", "clues")
        if not changed.isdisjoint(clues.split("\n"))
    ]
    matched = done = 0
    for ids in batched(touched):
        run.report("Matching kept rows", done / len(touched))
        matched += _match_again(unmatched.filter(pk__in=ids))
        done += len(ids)
    for libraries in batched(checked):
        Library.objects.filter(pk__in=libraries).update(
            checked_revision=revision, checked_at=started_at
        )
    return {"compared": len(touched), "matched": matched}


def _unchecked(revision: int) -> QuerySet[Library]:
    waiting = KeptRow.objects.filter(library=OuterRef("pk")).exclude(state=KeptRow.State.PICKED)
    return Library.objects.filter(Exists(waiting)).exclude(checked_revision=revision)


def _clues_of_books_changed_since(moment: datetime) -> set[str]:
    books = Book.objects.filter(updated_at__gte=moment - LATEST_COMMIT)
    names = Credit.objects.filter(book__in=books).values_list("author__name", flat=True)
    return {
        *books.values_list("title_key", flat=True),
        *map(surname_key, set(names)),
        *filter(None, Edition.objects.filter(book__in=books).values_list("isbn", flat=True)),
        *BookIdentifier.objects.filter(book__in=books).values_list("value", flat=True),
    }


def _match_again(kept: QuerySet[KeptRow]) -> int:
    rows = list(kept.annotate(reader_id=F("library__reader")))
    matches = match_entries([Entry.from_json(row.entry) for row in rows])
    by_reader: dict[int, dict[int, Match]] = {}
    for row, match in zip(rows, matches, strict=True):
        if match.book_id or list(match.candidates) != row.candidates:
            by_reader.setdefault(row.reader_id, {})[row.pk] = match
    return sum(_settle(reader_id, found) for reader_id, found in by_reader.items())


@transaction.atomic
def _settle(reader_id: int, matches: dict[int, Match]) -> int:
    reader = Reader.objects.filter(pk=reader_id).select_for_update(no_key=True).first()
    if reader is None:
        return 0
    # Read again under the lock: the reader may have answered, or imported anew, meanwhile.
    rows = unmatched_rows(reader).filter(pk__in=matches)
    found = []
    for row in rows:
        match = matches[row.pk]
        if match.book_id:
            found.append((match.book_id, Entry.from_json(row.entry)))
            row.delete()
        else:
            row.state, row.candidates = state_for(match, row.state), list(match.candidates)
            row.save(update_fields=["state", "candidates"])
    if found:
        save_entries(reader=reader, entries=best_for_each_book(found))
    return len(found)
