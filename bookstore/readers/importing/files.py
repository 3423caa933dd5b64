"""Importing a file of ratings, sales or loans."""

from collections import Counter
from collections.abc import Collection
from itertools import product
from typing import Any

from bookstore.core.importing.importer import Importer
from bookstore.core.importing.options import ImportOptions
from bookstore.core.importing.report import RESULTS, Report, counted
from bookstore.core.importing.run import ImportRun
from bookstore.core.tables import limits
from bookstore.core.tables.table import Table
from bookstore.readers.bulk.opinions import save_ratings
from bookstore.readers.bulk.sales import SaleRow, is_catch_all, record_sales
from bookstore.readers.bulk.tally import Tally
from bookstore.readers.importing.fields import ACTIVITY_FIELDS
from bookstore.readers.importing.reading import SHARE_OF_THE_WORK, ActivityReader
from bookstore.readers.importing.spool import Spool, spool_for
from bookstore.readers.models import Source


def _load(table: Table, options: ImportOptions, run: ImportRun) -> Report:
    report = Report(table)
    with spool_for(table.grid.most_rows) as ratings, spool_for(table.grid.most_rows) as sales:
        reader = ActivityReader(report, options, ratings, sales)
        reader.read(run)
        report.require_a_good_row(reader.good_rows)
        shared = _shared_accounts(reader.sales_by_account, options.catch_all)
        _write(report, run, ratings, sales, shared)
    _summarise(report, reader, shared)
    return report


ACTIVITY = Importer(
    ACTIVITY_FIELDS,
    [["user_id", "receipt"], ["book_id", "isbn", "sku", "goodreads_id"]],
    limits.MAX_ACTIVITY_ROWS,
    _load,
)


def _shared_accounts(lines: Counter[str], named: Collection[str]) -> set[str]:
    """Those with a catch-all's name, and any that buys far too much to be one customer."""
    too_many = max(100, lines.total() / 4) if len(lines) >= 20 else float("inf")
    return {
        name
        for name in lines
        if name and (name in named or lines[name] >= too_many or is_catch_all(name))
    }


def _write(report: Report, run: ImportRun, ratings: Spool, sales: Spool, shared: set[str]) -> None:
    report.counts.update(run.checkpoint.get("counts", {}))
    steps = list(product(range(ratings.parts), [("ratings", ratings), ("sales", sales)]))
    for step in range(run.checkpoint.get("steps", 0), len(steps)):
        part, (noun, spool) = steps[step]
        if rows := spool.read(part):
            done = SHARE_OF_THE_WORK + (1 - SHARE_OF_THE_WORK) * step / len(steps)
            run.progress("Comparing" if run.dry_run else "Saving", done)
            with run.batch():
                _count(report, noun, rows, _save(noun, rows, shared, run.dry_run))
                run.save_checkpoint({"counts": dict(report.counts), "steps": step + 1})


def _save(noun: str, rows: list[Any], shared: set[str], dry_run: bool) -> Tally:
    if noun == "ratings":
        return save_ratings(rows=[row for _, row in rows], source=Source.IMPORT, dry_run=dry_run)
    return record_sales(rows=[SaleRow(*row) for _, row in rows], catch_all=shared, dry_run=dry_run)


def _count(report: Report, noun: str, rows: list[Any], tally: Tally) -> None:
    report.refusals.update({rows[index][0]: cause for index, cause in tally.errors.items()})
    for result in RESULTS:
        report.counts[result] += getattr(tally, result)
        report.counts[f"{noun} {result}"] += getattr(tally, result)
    report.counts.update(
        {"unchanged": tally.kept, "kept": tally.kept, "readers": tally.new_readers}
    )


def _summarise(report: Report, reader: ActivityReader, shared: set[str]) -> None:
    counts = report.counts
    if any(counts[f"ratings {result}"] for result in RESULTS) or counts["kept"]:
        report.summary.append(report.tally_line("ratings"))
    if reader.sales_by_account:
        report.summary.append(
            f"Sales and loans: {counts['sales added']:,} added, "
            f"{counts['sales unchanged']:,} already recorded."
        )
    report.summary.append(f"New readers: {counts['readers']:,}.")
    if counts["kept"]:
        report.notes.append(
            f"Passed over {counted(counts['kept'], 'rating')} for a newer one or the reader's own."
        )
    if reader.zero_ratings:
        report.notes.append(
            f"A rating of 0 means “not rated”: {counted(reader.zero_ratings, 'such row')} "
            "counted as bought or borrowed."
        )
    report.notes += [
        f"“{name}” is taken for a shared account, not a reader. The {counted(lines, 'line')} "
        "under it link books only within a receipt."
        for name in sorted(shared)
        for lines in [reader.sales_by_account[name]]
    ]
