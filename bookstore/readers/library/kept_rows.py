"""Rows with no certain book: keeping them, the reader's answers, and books that arrive later."""

from collections.abc import Iterable, Mapping
from datetime import datetime
from typing import Any

from django.db import transaction
from django.db.models import Exists, F, OuterRef, QuerySet
from django.utils import timezone

from bookstore.catalog.index.current import LATEST_COMMIT
from bookstore.catalog.models import Book, BookIdentifier, Credit, Edition
from bookstore.catalog.people import surname_key
from bookstore.core.batches import batched
from bookstore.core.errors import Refusal
from bookstore.core.jobs import JobRun, enqueue
from bookstore.core.models import Revision
from bookstore.readers.library.entries import Entry, LibraryReport, Line, RowResult
from bookstore.readers.library.matching import Match, match_entries
from bookstore.readers.library.reading import MAX_ROWS
from bookstore.readers.library.saving import (
    best_for_each_book,
    opinions_of,
    save_entries,
    take_back,
)
from bookstore.readers.models import KeptRow, Library, Reader
from bookstore.readers.order import take_position

State = KeptRow.State
UNMATCHED = (State.WAITING, State.DOUBTFUL, State.SKIPPED)


def kept_rows(reader: Reader) -> QuerySet[KeptRow]:
    return KeptRow.objects.filter(library__reader=reader).order_by("pk")


def unmatched_rows(reader: Reader) -> QuerySet[KeptRow]:
    return kept_rows(reader).filter(state__in=UNMATCHED)


def keep_rows(
    *, library: Library, rows: Mapping[str, tuple[Entry, Match]], replacing: Iterable[str]
) -> dict[str, KeptRow]:
    """Puts an export's rows, by key, in the place of those that it repeats. Answers stand."""
    former = {row.key: row for row in library.rows.defer("entry", "clues", "candidates")}
    replaced = former.keys() & replacing
    if len(former) - len(replaced) + len(rows) > MAX_ROWS:
        raise Refusal(
            f"No more than {MAX_ROWS:,} rows can wait for their books. "
            "Forget those of your earlier imports, then try again."
        )
    kept = {key: former.get(key) or KeptRow(library=library, key=key) for key in rows}
    for key, (entry, _) in rows.items():
        kept[key].entry, kept[key].clues = entry.as_json(), entry.clues
    _offer(library, [(kept[key], match) for key, (_, match) in rows.items()])
    for keys in batched(replaced):
        library.rows.filter(key__in=keys).delete()
    questions_first = sorted(kept.values(), key=lambda row: row.state == State.LIKELY)
    KeptRow.objects.bulk_create(questions_first, batch_size=500)
    return kept


def _offer(library: Library, rows: list[tuple[KeptRow, Match]]) -> None:
    """Gives rows their candidates, and picks a likely one unless the reader has been asked."""
    before = opinions_of(library, [match.candidates[0] for _, match in rows if match.small_doubt])
    for row, match in rows:
        row.candidates = [match.book_id] if match.book_id else list(match.candidates)
        if row.picked_id or row.state == State.SKIPPED:
            continue
        if match.small_doubt and row.state != State.DOUBTFUL:
            row.state, row.picked_id = State.LIKELY, row.candidates[0]
            row.before = before[row.candidates[0]]
        else:
            row.state = State.DOUBTFUL if row.candidates else State.WAITING


def last_report(reader: Reader) -> LibraryReport | None:
    """With the answers that have been given, and the books that have arrived, since the import."""
    saved = Library.objects.filter(reader=reader).values_list("report", flat=True).first()
    if not saved:
        return None
    kept = kept_rows(reader).values_list("key", "state", "picked")
    answers = {key: (state, picked) for key, state, picked in kept}
    lines = [Line(*line) for line in saved["lines"]]
    for place, line in enumerate(lines):
        if line.result == RowResult.REPEATED or not (line.book_id or line.result in UNMATCHED):
            continue
        gone = (line.result, line.book_id) if line.book_id else (RowResult.ARRIVED, None)
        result, book_id = answers.get(line.key, gone)
        if not book_id or book_id != line.book_id:
            remark = "" if line.book_id else line.remark
            lines[place] = line._replace(result=result, book_id=book_id, remark=remark)
    return LibraryReport(saved["site"], lines, saved["notes"])


@transaction.atomic
def answer_row(*, reader: Reader, row_id: int, state: State, book_id: int | None = None) -> None:
    """Picks a book, skips the row or, with DOUBTFUL, asks again. Any earlier answer is undone.

    A skipped row is still matched if its very book arrives.
    """
    take_position(reader.pk)
    row = kept_rows(reader).filter(pk=row_id).first()
    if row is None:
        raise Refusal("That row has already been dealt with.")
    if state == State.PICKED and not Book.objects.visible().filter(pk=book_id or 0).exists():
        raise Refusal("That book is no longer in the catalogue.")
    library = Library.objects.defer("report").get(reader=reader)
    entry, others = Entry.from_json(row.entry), library.rows.exclude(pk=row.pk)
    # Before the revision, which the first write locks.
    books = Book.objects.filter(pk__in=[row.picked_id or 0, book_id or 0]).order_by("pk")
    list(books.select_for_update(no_key=True).values("pk"))
    if row.picked_id:
        take_back(library=library, book_id=row.picked_id, entry=entry, before=row.before)
        twins = others.filter(picked=row.picked_id).values_list("picked", "entry")
        rest = [(pk, Entry.from_json(values)) for pk, values in twins]
        save_entries(library=library, entries=best_for_each_book(rest))
    row.state, row.picked_id, row.before = state, None, {}
    if state == State.PICKED and book_id:
        # Rows that share a book go back to what it had before the first of them.
        twin = others.filter(picked=book_id).first()
        row.before = twin.before if twin else opinions_of(library, [book_id])[book_id]
        row.picked_id = book_id
        save_entries(library=library, entries={book_id: entry})
    row.save(update_fields=["state", "picked", "before"])


def skip_doubtful_rows(*, reader: Reader) -> None:
    kept_rows(reader).filter(state=State.DOUBTFUL).update(state=State.SKIPPED)


@transaction.atomic
def forget_library(*, reader: Reader) -> None:
    """Deletes the report, the kept rows and what was imported when. Ratings and statuses stay."""
    take_position(reader.pk)
    Library.objects.filter(reader=reader).delete()


def notice_arrivals() -> None:
    if _unchecked(Revision.current()[Revision.Topic.CATALOGUE]).exists():
        enqueue(match_kept_rows, key="match-kept-rows")


def match_kept_rows(run: JobRun) -> dict[str, Any]:
    started_at, revision = timezone.now(), Revision.current()[Revision.Topic.CATALOGUE]
    checked = dict(_unchecked(revision).values_list("pk", "checked_at"))
    changed = _clues_of_books_changed_since(min(checked.values(), default=started_at))
    unmatched = KeptRow.objects.filter(state__in=UNMATCHED).order_by("pk")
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
    waiting = KeptRow.objects.filter(library=OuterRef("pk")).filter(state__in=UNMATCHED)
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
    return sum(_save_arrivals(reader_id, found) for reader_id, found in by_reader.items())


@transaction.atomic
def _save_arrivals(reader_id: int, matches: dict[int, Match]) -> int:
    reader = Reader.objects.filter(pk=reader_id).select_for_update(no_key=True).first()
    if reader is None:
        return 0
    # Read again under the lock: the reader may have answered, or imported anew, meanwhile.
    rows = list(unmatched_rows(reader).filter(pk__in=matches))
    if not rows:
        return 0
    library = Library.objects.defer("report").get(reader=reader)
    unsure = [row for row in rows if not matches[row.pk].book_id]
    _offer(library, [(row, matches[row.pk]) for row in unsure])
    KeptRow.objects.bulk_update(unsure, ["state", "candidates", "picked", "before"])
    library.rows.filter(pk__in=[row.pk for row in rows if matches[row.pk].book_id]).delete()
    found = [
        (book_id, Entry.from_json(row.entry))
        for row in rows
        if (book_id := matches[row.pk].book_id or row.picked_id)
    ]
    save_entries(library=library, entries=best_for_each_book(found))
    return len(found)
