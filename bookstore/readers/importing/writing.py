"""The second pass over a file of ratings, sales or loans: save it, one part at a time."""

from typing import Any

from bookstore.core.batches import batched
from bookstore.core.bulk import lock_topic
from bookstore.core.importing.report import RESULTS, Report
from bookstore.core.importing.run import ImportRun
from bookstore.readers.bulk.opinions import save_ratings
from bookstore.readers.bulk.participants import Readers, SharedOrder
from bookstore.readers.bulk.sale_matching import FilePass, Origin, SaleRow, match_sales
from bookstore.readers.bulk.sales import delete_sales, record_sales
from bookstore.readers.bulk.tally import Tally
from bookstore.readers.importing.reading import SHARE_OF_THE_WORK
from bookstore.readers.importing.spool import Spool
from bookstore.readers.models import Source

Lines = list[tuple[int, Any]]


def write_parts(
    report: Report,
    run: ImportRun,
    ratings: Spool,
    sales: Spool,
    origin: Origin,
    outdated: list[int],
) -> None:
    report.counts.update(run.checkpoint.get("counts", {}))
    report.counts["replaced"] = report.counts["replaced"] or len(outdated)
    for batch in [] if run.dry_run else batched(outdated):
        with run.batch():
            delete_sales(sale_ids=batch)
    file_pass, saved = FilePass(), run.checkpoint.get("parts", 0)
    for part in range(saved):  # To learn again which unlinked sales those parts stand for.
        rows = [SaleRow(*row) for _, row in sales.read(part)]
        match_sales(rows, range(len(rows)), origin, file_pass)
    for part in range(saved, ratings.parts):
        done = SHARE_OF_THE_WORK + (1 - SHARE_OF_THE_WORK) * part / ratings.parts
        run.progress("Comparing" if run.dry_run else "Saving", done)
        rated, sold = ratings.read(part), [(line, SaleRow(*row)) for line, row in sales.read(part)]
        with run.batch():
            _write_part(report, rated, sold, origin, file_pass, run.dry_run)
            run.save_checkpoint({"counts": dict(report.counts), "parts": part + 1})


def _write_part(
    report: Report, rated: Lines, sold: Lines, origin: Origin, file_pass: FilePass, dry_run: bool
) -> None:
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
            origin=origin,
            dry_run=dry_run,
            order=sale_order,
            file_pass=file_pass,
        )
        if dry_run:  # Those whom the ratings would have made are counted already.
            raters = {row[0] for _, row in rated}
            both = raters & tally.buyers
            tally.new_readers -= Readers(both, create=True, dry_run=True, order=None).created
        _count(report, "sales", sold, tally)
        report.counts["unlinked"] += tally.unlinked


def _interleaved(rated: Lines, sold: Lines) -> tuple[SharedOrder, SharedOrder]:
    """Without dates, the file's order is all that says what a reader read last."""
    import pandas as pd  # Web processes load this module, and never come here.

    readers = {line: row[0] for line, row in rated} | {line: row.reader for line, row in sold}
    by_line = pd.Series(readers).sort_index()
    ranks = by_line.groupby(by_line).cumcount() + 1
    starts: dict[int, int] = {}
    return (
        SharedOrder(ranks.loc[[line for line, _ in rated]].tolist(), starts),
        SharedOrder(ranks.loc[[line for line, _ in sold]].tolist(), starts),
    )


def _count(report: Report, noun: str, rows: Lines, tally: Tally) -> None:
    report.refusals.update({rows[index][0]: cause for index, cause in tally.errors.items()})
    for result in RESULTS:
        report.counts[result] += getattr(tally, result)
        report.counts[f"{noun} {result}"] += getattr(tally, result)
    report.counts.update(
        {"unchanged": tally.kept, "kept": tally.kept, "readers": tally.new_readers}
    )
