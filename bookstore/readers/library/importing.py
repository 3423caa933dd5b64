"""Importing one reader's export."""

from typing import IO

from django.db import transaction
from django.utils import timezone

from bookstore.core.batches import batched
from bookstore.core.errors import Refusal
from bookstore.core.jobs import Progress
from bookstore.core.models import Revision
from bookstore.readers.library.entries import Entry
from bookstore.readers.library.matching import Match, match_entries
from bookstore.readers.library.reading import MAX_ROWS, read_export
from bookstore.readers.library.report import Line, Outcome, Report
from bookstore.readers.library.rows import Row
from bookstore.readers.library.saving import best_for_each_book, save_entries
from bookstore.readers.models import KeptRow, Library, Reader
from bookstore.readers.order import take_position

State = KeptRow.State


def import_library(*, reader: Reader, file: IO[bytes], progress: Progress) -> Report:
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
        report.lines = sorted(report.lines + _save(reader, library, rows, matches))
        library.report = vars(report)
        # A book that arrived during the matching must still be noticed.
        if revision < library.checked_revision:
            library.checked_revision, library.checked_at = revision, started_at
        library.save(update_fields=["report", "checked_revision", "checked_at"])
    return report


def _save(reader: Reader, library: Library, rows: list[Row], matches: list[Match]) -> list[Line]:
    kept = {row.key: row for row in library.rows.defer("entry", "clues", "candidates")}
    keys = [row.entry.key for row in rows]
    book_ids = [
        (kept[key].picked_id if key in kept else None) or match.book_id
        for key, match in zip(keys, matches, strict=True)
    ]
    best = best_for_each_book((pk, row.entry) for pk, row in zip(book_ids, rows, strict=True) if pk)
    unmatched: dict[str, tuple[Entry, Match]] = {}
    for key, pk, row, match in zip(keys, book_ids, rows, matches, strict=True):
        if not pk and (key not in unmatched or row.entry.weight >= unmatched[key][0].weight):
            unmatched[key] = (row.entry, match)
    replaced = {key for key in keys if key in kept and not kept[key].picked_id}
    states = _keep(library, kept, replaced, unmatched)
    saved = save_entries(reader=reader, entries=best)

    def outcome(key: str, pk: int | None, entry: Entry) -> Outcome:
        if entry is not (best[pk] if pk else unmatched[key][0]):
            return Outcome.REPEATED
        if pk:
            return saved[pk]
        return Outcome.DOUBTFUL if states[key] == State.DOUBTFUL else Outcome.WAITING

    return [
        Line(line, entry.name, "".join(entry.authors[:1]), outcome(key, pk, entry), pk, remark)
        for key, pk, (line, entry, remark, _) in zip(keys, book_ids, rows, strict=True)
    ]


def _keep(
    library: Library,
    kept: dict[str, KeptRow],
    replaced: set[str],
    unmatched: dict[str, tuple[Entry, Match]],
) -> dict[str, str]:
    """Puts this export's unmatched rows in the place of those that it repeats."""
    if len(kept) - len(replaced) + len(unmatched) > MAX_ROWS:
        raise Refusal(
            f"No more than {MAX_ROWS:,} rows can wait for their books. "
            "Forget those of your earlier imports, then try again."
        )
    for keys in batched(replaced):
        library.rows.filter(key__in=keys).delete()
    rows = [
        KeptRow(
            library=library,
            key=key,
            state=state_for(match, kept[key].state if key in kept else ""),
            entry=entry.as_json(),
            clues="\n".join(entry.clues),
            candidates=list(match.candidates),
        )
        for key, (entry, match) in unmatched.items()
    ]
    KeptRow.objects.bulk_create(rows, batch_size=500)
    return {row.key: row.state for row in rows}


def state_for(match: Match, former_state: str) -> str:
    if former_state == State.SKIPPED:
        return State.SKIPPED
    return State.DOUBTFUL if match.candidates else State.WAITING
