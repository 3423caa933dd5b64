"""Importing a catalogue or stock file."""

from collections import Counter
from collections.abc import Sequence

from django.db import IntegrityError

from bookstore.catalog.importing.drafts import BookDraft
from bookstore.catalog.importing.fields import BOOK_FIELDS
from bookstore.catalog.importing.formats import BOOK_FORMATS
from bookstore.catalog.importing.reading import BookReader
from bookstore.catalog.importing.records import BookRecord, revised
from bookstore.catalog.importing.stock import mark_absent, take_labels_for_titles
from bookstore.catalog.importing.upsert import Plan
from bookstore.catalog.lookup import BookRef, find_books
from bookstore.core.batches import batched
from bookstore.core.bulk import lock_topic
from bookstore.core.errors import Refusal
from bookstore.core.importing.importer import Importer
from bookstore.core.importing.options import ImportOptions
from bookstore.core.importing.report import MOST_EXAMPLES, Report
from bookstore.core.importing.run import ImportRun
from bookstore.core.tables import limits
from bookstore.core.tables.cells import is_total
from bookstore.core.tables.errors import Ambiguous
from bookstore.core.tables.table import Record, Table
from bookstore.core.text import counted

BOOKS_IN_A_BATCH = 900


def _load(table: Table, options: ImportOptions, run: ImportRun) -> Report:
    report = Report(table)
    reader = BookReader(table)
    records: dict[int, BookRecord] = {}
    latest: dict[str, int] = {}  # The line of each of a feed's records, by its id.
    for line, row in table.records():
        if line % 500 == 0:
            run.progress("Reading", 0.3 * min(line / table.grid.most_rows, 1))
        if _is_footer(row):
            continue
        try:
            records[line], warnings = reader.read(row)
        except Ambiguous as doubt:
            raise doubt.at(line) from None
        except Refusal as refusal:
            report.refusals[line] = str(refusal)
        else:
            for warning in warnings:
                report.remarks.warn(line, warning)
            if earlier := latest.get(row["record"]):
                records[line] = revised(records.pop(earlier), records[line])
                report.remarks.skip("revised later in the file", records[line].title)
            if row["record"]:
                latest[row["record"]] = line
    return import_records(records, report, run, options)


BOOKS = Importer(
    BOOK_FIELDS,
    [["title", "isbn", "sku", "book_id"]],
    limits.MAX_ROWS,
    _load,
    take_labels_for_titles,
    formats=BOOK_FORMATS,
)


def import_records(
    records: dict[int, BookRecord],
    report: Report,
    run: ImportRun,
    options: ImportOptions | None = None,
) -> Report:
    """Uses up `records`, which are by line. A run that follows a killed one finds less to do."""
    options = options or ImportOptions()
    whole_stock = options.whole_stock
    run.progress("Comparing with the catalogue", 0.3)
    lines = list(records)
    plan = Plan(
        map(records.pop, lines),
        only_known=options.only_known,
        warn=lambda index, warning: report.remarks.warn(lines[index], warning),
    )
    for name in plan.unknown.values():
        report.remarks.skip("not in your catalogue", name)
    if plan.audiences_kept:
        books_kept = counted(plan.audiences_kept, "book")
        report.notes.append(f"Kept the audience that staff chose for {books_kept}.")
    report.refusals.update({lines[index]: str(error) for index, error in plan.errors.items()})
    report.require_a_good_row(len(plan.books))
    absent = _take_stock(plan, report) if whole_stock else []
    _count(plan, lines, report)
    books = plan.unsaved + absent
    # The figures of the first run are the true ones.
    report.counts = Counter(run.checkpoint.get("counts", report.counts))
    _summarise(report, whole_stock)
    for number, batch in enumerate([] if run.dry_run else batched(books, BOOKS_IN_A_BATCH)):
        run.progress("Saving books", 0.5 + 0.5 * number * BOOKS_IN_A_BATCH / len(books))
        try:
            with run.batch():
                lock_topic("catalogue")
                plan.save(batch)
                run.save_checkpoint({"counts": report.counts})
        except IntegrityError as error:
            raise Refusal(
                "Someone else changed these books during the import. Import the file again "
                "to finish it."
            ) from error
    return report


def _is_footer(row: Record) -> bool:
    label = row["title"] or row["isbn"] or row["sku"] or row["book_id"]
    names = sum(field in row for field in ("title", "authors", "isbn", "sku", "book_id"))
    return names == 1 and is_total(label)


def _take_stock(plan: Plan, report: Report) -> list[BookDraft]:
    if not plan.books:
        raise Refusal("The file has no books, so it cannot stand for the whole stock.")
    if len(report.refusals) > len(plan.books):
        line = min(report.refusals)
        raise Refusal(
            "Most rows were refused, so this cannot stand for the whole stock. Nothing was "
            f"imported. Line {line}: {report.refusals[line]}"
        )
    # A book is not sold out because its row has a mistake in it.
    refused = (row for line, row in report.table.records() if line in report.refusals)
    spared = find_books(BookRef(row["book_id"], row["isbn"], row["sku"]) for row in refused)
    absent, report.counts["sold out"] = mark_absent(
        plan.named, spared=set(spared.values()), has_quantities="quantity" in report.table.columns
    )
    return absent


def _count(plan: Plan, lines: Sequence[int], report: Report) -> None:
    counts = report.counts
    for index in sorted(plan.books):
        counts[result := plan.result(index)] += 1
        if result != "unchanged" and counts[result] <= MOST_EXAMPLES:
            text = _example(plan, index)
            report.examples.append({"line": lines[index], "result": result, "text": text})
    for book in plan.named:
        counts[f"books {book.result}"] += 1
        counts.update(f"editions {e.result}" for e in book.editions if e.given is not None)


def _example(plan: Plan, index: int) -> str:
    book, edition = plan.books[index], plan.editions[index]
    name = " by ".join([book["title"], *book["authors"][:1]])
    changes = [
        f"{field.replace('_', ' ')} {_shown(draft.stored[field])} → {_shown(value)}"
        for draft in (book, edition)
        if draft and draft.pk
        for field, value in draft.changes.items()
        if field != "audience_source"
    ]
    if book.pk and edition and not edition.pk:
        changes.append("a new edition")
    return f"{name}: {'; '.join(changes)}" if changes else name


def _shown(value: object) -> str:
    text = ", ".join(value) if isinstance(value, tuple) else "" if value is None else str(value)
    return (text if len(text) <= 60 else f"{text[:60]}…") or "blank"


def _summarise(report: Report, whole_stock: bool) -> None:
    counts = report.counts
    report.summary += [report.tally_line(noun) for noun in ("books", "editions")]
    if whole_stock:
        report.summary.append(f"Marked out of stock: {counted(counts['sold out'], 'edition')}.")
