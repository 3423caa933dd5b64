"""Importing a file of ratings, sales or loans."""

from collections import Counter
from collections.abc import Collection

from bookstore.catalog.models import Book
from bookstore.core.errors import Refusal
from bookstore.core.importing.importer import Importer
from bookstore.core.importing.options import ImportOptions
from bookstore.core.importing.report import RESULTS, Report
from bookstore.core.importing.run import ImportRun
from bookstore.core.tables import limits
from bookstore.core.tables.table import Table
from bookstore.core.text import counted
from bookstore.readers.bulk.accounts import is_catch_all
from bookstore.readers.bulk.sale_matching import Origin
from bookstore.readers.importing.customers import conceal
from bookstore.readers.importing.earlier import outdated_sales
from bookstore.readers.importing.fields import ACTIVITY_FIELDS
from bookstore.readers.importing.formats.koha import KOHA_CIRCULATION
from bookstore.readers.importing.formats.shopify import SHOPIFY_ORDERS
from bookstore.readers.importing.formats.square import SQUARE_SALES
from bookstore.readers.importing.formats.woocommerce import WOOCOMMERCE_ORDERS
from bookstore.readers.importing.reading import ActivityReader
from bookstore.readers.importing.spool import spool_for
from bookstore.readers.importing.writing import write_parts


def _load(table: Table, options: ImportOptions, run: ImportRun) -> Report:
    report = Report(table)
    with spool_for(table.grid.most_rows) as ratings, spool_for(table.grid.most_rows) as sales:
        reader = ActivityReader(report, options, ratings, sales)
        reader.read(run)
        if reader.unknown_lines and not Book.objects.exists():
            raise Refusal("The catalogue is empty. Import the books first.")
        report.require_a_good_row(reader.good_rows)
        shared = _shared_accounts(reader.sales_by_account, reader.catch_all)
        origin = Origin(run.original_digest or table.digest, shared, options.undated == "new")
        outdated = outdated_sales(report, reader, origin, run)
        write_parts(report, run, ratings, sales, origin, outdated)
    _summarise(report, reader, shared)
    return report


ACTIVITY = Importer(
    ACTIVITY_FIELDS,
    [["email", "user_id", "receipt"], ["book_id", "isbn", "sku", "goodreads_id"]],
    limits.MAX_ACTIVITY_ROWS,
    _load,
    formats=[SHOPIFY_ORDERS, WOOCOMMERCE_ORDERS, SQUARE_SALES, KOHA_CIRCULATION],
    conceal=conceal,
)


def _shared_accounts(lines: Counter[str], named: Collection[str]) -> set[str]:
    """Those with a catch-all's name, and any that buys far too much to be one customer."""
    too_many = max(100, lines.total() / 4) if len(lines) >= 20 else float("inf")
    return {
        name
        for name in lines
        if name and (name in named or lines[name] >= too_many or is_catch_all(name))
    }


def _summarise(report: Report, reader: ActivityReader, shared: set[str]) -> None:
    counts = report.counts
    if any(counts[f"ratings {result}"] for result in RESULTS) or counts["kept"]:
        report.summary.append(report.tally_line("ratings"))
    if reader.sales_by_account:
        report.summary.append(
            f"Sales and loans: {counts['sales added']:,} added, "
            f"{counts['sales unchanged'] + counts['sales changed']:,} already recorded."
        )
    if counts["replaced"]:
        report.summary.append(
            f"Took back {counted(counts['replaced'], 'earlier line')} that this file now gives "
            "otherwise, or as refunded or cancelled."
        )
    report.summary.append(f"New readers: {counts['readers']:,}.")
    if counts["kept"]:
        report.notes.append(
            f"Passed over {counted(counts['kept'], 'rating')} for a newer one or the reader's own."
        )
    if changed := counts["sales changed"]:
        report.notes.append(
            f"Updated the price, date or recommendation of {counted(changed, 'recorded sale')}."
        )
    if counts["unlinked"]:
        report.notes.append(
            f"Kept {counted(counts['unlinked'], 'line')} without a reader: undated, older than "
            "the history that the shop keeps, or of a reader who has opted out."
        )
    report.notes += reader.customers.notes()
    if reader.refunds:
        report.notes.append(f"Took {counted(reader.refunds, 'line')} for a refund.")
    if reader.zero_ratings:
        report.notes.append(
            f"A rating of 0 means “not rated”: {counted(reader.zero_ratings, 'such row')} "
            "counted as bought or borrowed."
        )
    report.notes += [
        f"“{name}” is taken for a shared account, not a reader. It has {counted(lines, 'line')}, "
        "and links books only within a receipt."
        for name in sorted(shared)
        for lines in [reader.sales_by_account[name]]
    ]
