"""Importing one reader's export: read it, match its rows, then save or keep each."""

from typing import IO

from django.db import transaction
from django.utils import timezone

from bookstore.core.jobs import Progress
from bookstore.core.models import Revision
from bookstore.readers.library.entries import Entry, LibraryReport, Line, RowResult
from bookstore.readers.library.kept_rows import State, keep_rows
from bookstore.readers.library.matching import Match, match_entries
from bookstore.readers.library.reading import Row, read_export
from bookstore.readers.library.saving import best_for_each_book, save_entries
from bookstore.readers.models import Library, Reader
from bookstore.readers.order import take_position


def import_library(*, reader: Reader, file: IO[bytes], progress: Progress) -> LibraryReport:
    """All or nothing, and safe to repeat."""
    progress("Reading your file", 0.05)
    rows, report = read_export(file)
    started_at, revision = timezone.now(), Revision.current()[Revision.Topic.CATALOGUE]
    progress("Finding your books", 0.25)
    matches = match_entries(
        [row.entry for row in rows], lambda done: progress("Finding your books", 0.25 + 0.6 * done)
    )
    progress("Saving", 0.85)
    with transaction.atomic():
        take_position(reader.pk)
        library, _ = Library.objects.get_or_create(
            reader=reader, defaults={"checked_revision": revision, "checked_at": started_at}
        )
        report.lines = sorted(report.lines + _save(library, rows, matches))
        library.report = vars(report)
        # A book that arrived during the matching must still be noticed.
        if revision < library.checked_revision:
            library.checked_revision, library.checked_at = revision, started_at
        library.save(update_fields=["report", "checked_revision", "checked_at"])
    return report


def _save(library: Library, rows: list[Row], matches: list[Match]) -> list[Line]:
    picked = set(library.rows.exclude(picked=None).values_list("key", flat=True))
    keys = [row.entry.key for row in rows]
    unsure: dict[str, tuple[Entry, Match]] = {}
    for key, row, match in zip(keys, rows, matches, strict=True):
        heaviest = key not in unsure or row.entry.weight >= unsure[key][0].weight
        if heaviest and (key in picked or not match.book_id):
            unsure[key] = (row.entry, match)
    kept = keep_rows(library=library, rows=unsure, replacing=keys)
    book_ids = [
        kept[key].picked_id if key in picked or not match.book_id else match.book_id
        for key, match in zip(keys, matches, strict=True)
    ]
    best = best_for_each_book((pk, row.entry) for pk, row in zip(book_ids, rows, strict=True) if pk)
    saved = save_entries(library=library, entries=best)

    lines = []
    for key, pk, (number, entry, remark, _) in zip(keys, book_ids, rows, strict=True):
        if entry is not (best[pk] if pk else unsure[key][0]):
            result, why = RowResult.REPEATED, ""
        else:
            result, why = saved[pk] if pk else (RowResult(kept[key].state), "")
        if key in kept and kept[key].state == State.LIKELY:
            why = f"A likely match: {unsure[key][1].small_doubt.lower() or 'as before'}. {why}"
        remark = " ".join(f"{why} {remark}".split())
        lines.append(Line(number, entry.name, entry.author, result, pk, remark))
    return lines
