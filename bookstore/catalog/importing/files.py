"""Importing a catalogue or stock file."""

import tempfile
from collections import Counter
from collections.abc import Callable, Mapping, MutableMapping, Sequence

from django.conf import settings
from django.db import IntegrityError

from bookstore.catalog.importing.drafts import BookDraft
from bookstore.catalog.importing.fields import BOOK_FIELDS
from bookstore.catalog.importing.formats import BOOK_FORMATS
from bookstore.catalog.importing.parts import MOST_ROWS_AT_ONCE, StoredRecords, in_parts
from bookstore.catalog.importing.reading import BookReader
from bookstore.catalog.importing.records import BookRecord, revised
from bookstore.catalog.importing.stock import StockTake, sold_out, take_labels_for_titles
from bookstore.catalog.importing.upsert import Plan
from bookstore.catalog.lookup import BookRef, find_books
from bookstore.core.batches import batched
from bookstore.core.bulk import lock_topic
from bookstore.core.errors import Refusal
from bookstore.core.importing.importer import Importer
from bookstore.core.importing.options import ImportOptions
from bookstore.core.importing.report import MOST_EXAMPLES, RESULTS, Report
from bookstore.core.importing.run import ImportRun
from bookstore.core.tables import limits
from bookstore.core.tables.cells import Ambiguous, is_total
from bookstore.core.tables.columns import heading_key
from bookstore.core.tables.table import Record, Table
from bookstore.core.text import counted

BOOKS_IN_A_BATCH = 900
# Of Shopify, WooCommerce and Square. As a stock list, the copies sold would replace those held.
_MARKS_OF_ORDERS = [
    {"lineitemname", "financialstatus"},
    {"ordernumber", "orderstatus", "emailbilling"},
    {"transactionid", "pricepointname"},
]


def _load(table: Table, options: ImportOptions, run: ImportRun) -> Report:
    report = Report(table)
    # In the data folder, because the system's temporary folder is often held in memory.
    with tempfile.TemporaryFile(dir=settings.DATA_DIR) as file:
        is_large = table.grid.most_rows > MOST_ROWS_AT_ONCE
        records: MutableMapping[int, BookRecord] = StoredRecords(file) if is_large else {}
        _read(records, report, run)
        return import_records(records, report, run, options)


def _read(records: MutableMapping[int, BookRecord], report: Report, run: ImportRun) -> None:
    table = report.table
    reader = BookReader(table)
    latest: dict[str, int] = {}  # The line of each of a feed's records, by its id.
    for line, row in table.records():
        if line % 500 == 0:
            run.progress("Reading", 0.3 * min(line / table.grid.most_rows, 1))
        if _is_footer(row):
            continue
        try:
            record, warnings = reader.read(row)
        except Ambiguous as doubt:
            raise doubt.at(line) from None
        except Refusal as refusal:
            report.refusals[line] = str(refusal)
            continue
        for warning in warnings:
            report.remarks.warn(line, warning)
        if earlier := latest.get(row["record"]):
            record = revised(records.pop(earlier), record)
            report.remarks.skip("revised later in the file", record.title)
        if row["record"]:
            latest[row["record"]] = line
        records[line] = record


def _reconsider_columns(table: Table) -> None:
    headings = set(map(heading_key, table.headings))
    if not table.options.mapping and any(marks <= headings for marks in _MARKS_OF_ORDERS):
        raise Refusal(
            "This file lists orders or sales, not books. Import it as ratings and sales "
            "(import_ratings). Nothing was imported."
        )
    take_labels_for_titles(table)


BOOKS = Importer(
    BOOK_FIELDS,
    [["title", "isbn", "sku", "book_id"]],
    limits.MAX_ROWS,
    _load,
    _reconsider_columns,
    formats=BOOK_FORMATS,
)


def import_records(
    records: Mapping[int, BookRecord],
    report: Report,
    run: ImportRun,
    options: ImportOptions | None = None,
) -> Report:
    """`records` are by line. A run that follows a killed one finds less to do, and does that."""
    options = options or ImportOptions()
    stock = StockTake(has_quantities="quantity" in report.table.columns)

    def plan_for(lines: list[int], warn: Callable[[int, str], None]) -> Plan:
        plan = Plan(
            [records[line] for line in lines],
            only_known=options.only_known,
            warn=lambda index, warning: warn(lines[index], warning),
        )
        if options.whole_stock:
            stock.note(plan.named)
        return plan

    parts = in_parts(records)
    # Only a file of one part keeps its plan. The others' are made again, in turn, to be saved.
    unsaved: list[tuple[list[int], Plan | None]] = []
    for number, lines in enumerate(parts):
        run.progress("Comparing with the catalogue", 0.3 + 0.2 * number / len(parts))
        plan = plan_for(lines, report.remarks.warn)
        _count(plan, lines, report)
        if plan.unsaved:
            unsaved.append((lines, plan if len(parts) == 1 else None))
        del plan
    good = sum(report.counts[result] for result in RESULTS)
    report.require_a_good_row(good)
    absent = _take_stock(stock, good, report) if options.whole_stock else {}
    # The figures of the first run are the true ones.
    report.counts = Counter(run.checkpoint.get("counts", report.counts))
    _summarise(report, options)
    if run.dry_run:
        return report
    for number, (lines, kept) in enumerate(unsaved):
        plan = kept or plan_for(lines, lambda line, warning: None)
        books = plan.unsaved
        for start in range(0, len(books), BOOKS_IN_A_BATCH):
            run.progress("Saving books", 0.5 + 0.5 * (number + start / len(books)) / len(unsaved))
            _save(plan, books[start : start + BOOKS_IN_A_BATCH], report, run)
        del plan, books
    for batch in batched(absent, BOOKS_IN_A_BATCH):
        run.progress("Marking what is out of stock", 0.99)
        _save(Plan([]), sold_out(batch, absent), report, run)
    return report


def _save(plan: Plan, books: Sequence[BookDraft], report: Report, run: ImportRun) -> None:
    try:
        with run.batch():
            lock_topic("catalogue")
            plan.save(books)
            run.save_checkpoint({"counts": report.counts})
    except IntegrityError as error:
        raise Refusal(
            "Someone else changed these books during the import. Import the file again "
            "to finish it."
        ) from error


def _is_footer(row: Record) -> bool:
    label = row["title"] or row["isbn"] or row["sku"] or row["book_id"]
    names = sum(field in row for field in ("title", "authors", "isbn", "sku", "book_id"))
    return names == 1 and is_total(label)


def _take_stock(stock: StockTake, good: int, report: Report) -> dict[int, list[int | None]]:
    if not good:
        raise Refusal("The file has no books, so it cannot stand for the whole stock.")
    if len(report.refusals) > good:
        line = min(report.refusals)
        raise Refusal(
            "Most rows were refused, so this cannot stand for the whole stock. Nothing was "
            f"imported. Line {line}: {report.refusals[line]}"
        )
    # A book is not sold out because its row has a mistake in it.
    refused = (row for line, row in report.table.records() if line in report.refusals)
    spared = find_books(BookRef(row["book_id"], row["isbn"], row["sku"]) for row in refused)
    absent = stock.absent(spared=set(spared.values()))
    report.counts["sold out"] = sum(map(len, absent.values()))
    return absent


def _count(plan: Plan, lines: Sequence[int], report: Report) -> None:
    counts = report.counts
    for index, error in plan.errors.items():
        report.refusals[lines[index]] = report.table.blame(error.field, error)
    for name in plan.unknown.values():
        report.remarks.skip("not in your catalogue", name)
    counts["audiences kept"] += plan.audiences_kept
    for index in sorted(plan.books):
        counts[result := plan.result(index)] += 1
        if result != "unchanged" and counts[result] <= MOST_EXAMPLES:
            text = _example(plan, index)
            report.examples.append({"line": lines[index], "result": result, "text": text})
    for book in plan.named:
        counts[f"books {book.result}"] += 1
        counts["withdrawn"] += sum(row.withdrawn for row in book.rows)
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


def _summarise(report: Report, options: ImportOptions) -> None:
    counts = report.counts
    report.summary += [report.tally_line(noun) for noun in ("books", "editions")]
    if counts["audiences kept"]:
        books = counted(counts["audiences kept"], "book")
        report.notes.append(f"Kept the audience that staff chose for {books}.")
    if counts["withdrawn"] and not options.only_known:
        report.summary.append(
            f"Withdrawn: {counts['withdrawn']:,}, now out of stock. Ratings and sales are kept."
        )
    if options.whole_stock:
        report.summary.append(f"Marked out of stock: {counted(counts['sold out'], 'edition')}.")
