"""The second pass over a file of ratings, sales or loans: save it, one part at a time."""

from collections import Counter
from typing import Any

from bookstore.core.bulk import lock_topic
from bookstore.core.importing.report import RESULTS, Report
from bookstore.core.importing.run import ImportRun
from bookstore.readers.bulk.opinions import save_ratings
from bookstore.readers.bulk.participants import Readers, SharedOrder
from bookstore.readers.bulk.sales import SaleRow, record_sales
from bookstore.readers.bulk.tally import Tally
from bookstore.readers.importing.reading import SHARE_OF_THE_WORK
from bookstore.readers.importing.spool import Spool
from bookstore.readers.models import Source

Lines = list[tuple[int, Any]]


def write_parts(
    report: Report, run: ImportRun, ratings: Spool, sales: Spool, shared: set[str]
) -> None:
    report.counts.update(run.checkpoint.get("counts", {}))
    for part in range(run.checkpoint.get("parts", 0), ratings.parts):
        done = SHARE_OF_THE_WORK + (1 - SHARE_OF_THE_WORK) * part / ratings.parts
        run.progress("Comparing" if run.dry_run else "Saving", done)
        rated, sold = ratings.read(part), [(line, SaleRow(*row)) for line, row in sales.read(part)]
        with run.batch():
            _write_part(report, rated, sold, shared, run.dry_run)
            run.save_checkpoint({"counts": dict(report.counts), "parts": part + 1})


def _write_part(report: Report, rated: Lines, sold: Lines, shared: set[str], dry_run: bool) -> None:
    rating_order, sale_order = _interleaved(rated, sold) if rated and sold else (None, None)
    if sold and not dry_run:
        lock_topic("sales")  # Before the ratings lock any reader.
    if rated:
        rows = [row for _, row in rated]
        tally = save_ratings(rows=rows, source=Source.IMPORT, dry_run=dry_run, order=rating_order)
        _count(report, "ratings", rated, tally)
    if sold:
        tally = record_sales(
            rows=[row for _, row in sold],
            catch_all=shared,
            dry_run=dry_run,
            order=sale_order,
            file_digest=report.table.digest,
        )
        if dry_run:  # Those whom the ratings would have made are counted already.
            raters = {row[0] for _, row in rated}
            both = raters.intersection(row.reader for _, row in sold) - shared
            tally.new_readers -= Readers(both, create=True, dry_run=True, order=None).created
        _count(report, "sales", sold, tally)


def _interleaved(rated: Lines, sold: Lines) -> tuple[SharedOrder, SharedOrder]:
    """Without dates, the file's order is all that says what a reader read last."""
    readers = {line: row[0] for line, row in rated} | {line: row.reader for line, row in sold}
    seen: Counter[str] = Counter()
    ranks = {}
    for line, reader in sorted(readers.items()):
        ranks[line] = seen[reader] = seen[reader] + 1
    starts: dict[int, int] = {}
    return (
        SharedOrder([ranks[line] for line, _ in rated], starts),
        SharedOrder([ranks[line] for line, _ in sold], starts),
    )


def _count(report: Report, noun: str, rows: Lines, tally: Tally) -> None:
    report.refusals.update({rows[index][0]: cause for index, cause in tally.errors.items()})
    for result in RESULTS:
        report.counts[result] += getattr(tally, result)
        report.counts[f"{noun} {result}"] += getattr(tally, result)
    report.counts.update(
        {"unchanged": tally.kept, "kept": tally.kept, "readers": tally.new_readers}
    )
