"""How a file's sales stand to those of earlier imports. This is settled before any is saved."""

from array import array
from collections.abc import Iterator

from bookstore.core.bulk import rows_among
from bookstore.core.errors import Refusal
from bookstore.core.importing.report import Report
from bookstore.core.importing.run import ImportRun
from bookstore.core.text import counted
from bookstore.readers.bulk.sale_matching import FilePass, Origin, SaleRow, match_sales
from bookstore.readers.importing.reading import SHARE_OF_THE_WORK, ActivityReader
from bookstore.readers.models import Sale
from bookstore.readers.unlinking import hidden_receipts


def outdated_sales(
    report: Report, reader: ActivityReader, origin: Origin, run: ImportRun
) -> list[int]:
    """The stored sales that this file now tells otherwise. Stops it if its lines are in doubt."""
    must_ask = reader.has_undated and not reader.options.undated and Sale.objects.exists()
    own = Sale.objects.filter(file_digest=origin.file_digest).count()
    restated = set(_of_restated_orders(reader))
    if not (must_ask or own or restated):
        return []
    found, own_found, doubtful = array("q"), 0, array("q")
    file_pass = FilePass()
    for part in range(reader.sales.parts):
        run.progress("Comparing with earlier files", SHARE_OF_THE_WORK)
        lines = reader.sales.read(part)
        rows = [SaleRow(*row) for _, row in lines]
        for index, sale in match_sales(rows, range(len(rows)), origin, file_pass).stored.items():
            found.append(sale.pk)
            if sale.file_digest == origin.file_digest:
                own_found += 1
            elif must_ask and rows[index].is_undated:
                doubtful.append(lines[index][0])
    if doubtful:
        raise Refusal(
            f"Another file had {counted(len(doubtful), 'line')} just like this one's, from line "
            f"{min(doubtful)} on. With no date or receipt, there is no telling whether they are "
            "new sales or already recorded. Say which (--undated new or --undated recorded). "
            "Nothing was imported."
        )
    if own_found < own:
        restated.update(_read_before(report, reader, origin))
    return sorted(restated.difference(found))


def _of_restated_orders(reader: ActivityReader) -> Iterator[int]:
    """A web shop's export gives each order as it stands now, after any refund."""
    receipts = {receipt: receipt for receipt, _, _ in reader.order_lines}
    if receipts and Sale.objects.filter(unlinked__isnull=False).exists():
        receipts |= {hidden: receipt for receipt, hidden in hidden_receipts(receipts).items()}
    columns = ["pk", "file_digest", "receipt", "occurred_at", "book_id"]
    for pk, digest, receipt, *line in rows_among(Sale, columns, "receipt", receipts):
        if digest is not None and (receipts[receipt], *line) in reader.order_lines:
            yield pk


def _read_before(report: Report, reader: ActivityReader, origin: Origin) -> Iterator[int]:
    """What this very file added, but for the lines that cannot be read now, as after a new SKU."""
    unread = reader.unknown_lines | report.refusals.keys()
    # The first release kept no line numbers, and an unlinked sale has lost its own.
    certain = not unread or bool(reader.options.mapping)
    sales = Sale.objects.filter(file_digest=origin.file_digest)
    for pk, line, book in sales.values_list("pk", "file_line", "book_id").iterator():
        if (line not in unread) if line else (certain or book in reader.books.seen):
            yield pk
