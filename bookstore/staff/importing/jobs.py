"""What a worker does with an uploaded file: inspect it, preview it, apply it."""

import tempfile
from itertools import islice
from typing import Any, NamedTuple

from django.core.files import File
from django.core.files.storage import storages

from bookstore.catalog.importing.files import BOOKS
from bookstore.core.errors import Refusal
from bookstore.core.importing.importer import Importer
from bookstore.core.importing.options import ImportOptions
from bookstore.core.importing.report import RESULTS, Report
from bookstore.core.importing.run import ImportRun
from bookstore.core.jobs import JobRun
from bookstore.core.tables.cells import clean
from bookstore.core.tables.table import WrongEncoding
from bookstore.core.tables.writing import csv_chunks
from bookstore.readers.importing.files import ACTIVITY
from bookstore.readers.importing.profiles import READERS
from bookstore.staff.importing.concealing import keep_concealed, original_digest

IMPORTERS = {"books": BOOKS, "ratings": ACTIVITY, "readers": READERS}
ROWS_SAMPLED = 50
SAMPLES_SHOWN = 3


class Column(NamedTuple):
    heading: str
    field: str  # Blank if the column is not used.
    samples: list[str]


def inspect_upload(
    run: JobRun, *, kind: str, name: str, options: dict[str, Any] | None = None
) -> dict[str, Any]:
    """A job whose result is how the columns are understood."""
    run.report("Reading the file", 0.1)
    chosen = ImportOptions(**options or {})
    try:
        return _inspect(IMPORTERS[kind], name, chosen)
    except Refusal as refusal:
        # No option will make it readable, and customers' details cannot be taken out of it.
        if not (isinstance(refusal, WrongEncoding) or chosen.encoding or chosen.sheet):
            storages["uploads"].delete(name)
        raise


def _inspect(importer: Importer, name: str, options: ImportOptions) -> dict[str, Any]:
    with _open(name) as file:
        if stream := importer.record_format(file):
            return {"format": stream.name, "has_no_columns": True}
        table, layout = importer.open(file, options)
    concealed = importer.conceal(table, bool(layout))
    rows = [(concealed or list)(cells) for _, cells in islice(table.rows(), ROWS_SAMPLED)]
    if concealed and len(table.sheets) <= 1:  # Otherwise another sheet may yet be chosen.
        keep_concealed(name, table, concealed)
    field_of = {index: field for field, indexes in table.columns.items() for index in indexes}
    rivals = None if layout else table.rival_ids()
    for index in rivals[1] if rivals else ():
        field_of.pop(index, None)
    columns = []
    for index, heading in enumerate(table.headings):
        samples = dict.fromkeys(filter(None, (clean(cells[index])[:80] for cells in rows)))
        columns.append(Column(heading, field_of.get(index, ""), list(samples)[:SAMPLES_SHOWN]))
    return {
        "format": layout.name if layout else "",
        "columns": columns,
        "rivals": rivals,
        "sheets": table.sheets,
        "sheet": table.grid.sheet,
        "header_line": table.header_line,
    }


def preview_upload(
    run: JobRun, *, kind: str, name: str, options: dict[str, Any] | None = None
) -> dict[str, Any]:
    """A job whose result is what `apply_upload` would give now."""
    return _import(kind, name, options, ImportRun(dry_run=True, progress=run.report))


def apply_upload(
    run: JobRun, *, kind: str, name: str, options: dict[str, Any] | None = None
) -> dict[str, Any]:
    """A job whose result is `Report.as_json`, and the name of the file of refused rows."""
    resumable = ImportRun(
        progress=run.report, checkpoint=run.checkpoint, save_checkpoint=run.save_checkpoint
    )
    return _import(kind, name, options, resumable)


def _import(kind: str, name: str, options: dict[str, Any] | None, run: ImportRun) -> dict[str, Any]:
    run.original_digest = original_digest(name)
    with _open(name) as file:
        report = IMPORTERS[kind].import_file(file, ImportOptions(**options or {}), run)
    if report.concealed and not run.dry_run:
        keep_concealed(name, report.original, report.concealed)
    has_sales = any(report.counts[f"sales {result}"] for result in RESULTS)
    return report.as_json() | {
        "refused_file": _store_problems(report, f"{name}.refused.csv"),
        "sales_digest": str(run.original_digest or report.table.digest) if has_sales else "",
    }


def _open(name: str) -> Any:
    if not storages["uploads"].exists(name):
        raise Refusal("The uploaded file is no longer there. Upload it again.")
    return storages["uploads"].open(name, "rb")


def _store_problems(report: Report, name: str) -> str:
    storages["uploads"].delete(name)
    if not report.refusals and not report.warnings:
        return ""
    with tempfile.TemporaryFile() as file:
        file.writelines(
            chunk.encode() for chunk in csv_chunks(*report.problem_table(), for_excel=True)
        )
        return storages["uploads"].save(name, File(file))
