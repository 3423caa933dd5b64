"""Which shelf a sale or loan counts for. It is decided as the sale is stored, and then kept.

A sale that carries a `recommendation_id` counts for that shelf. Any other counts for the shelf
from which its reader last opened the book, if that was in the 14 days before.
"""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterator
from datetime import datetime, time, timedelta
from typing import NamedTuple

from django.db.models import Exists, OuterRef, Q, QuerySet
from django.utils import timezone

from bookstore.core.batches import batched
from bookstore.core.bulk import rows_among
from bookstore.readers.history import has_opted_out, kept_since
from bookstore.readers.models import Click, Reader, Sale, SaleCredit
from bookstore.readers.recommendation_ids import read_id
from bookstore.readers.unlinking import hidden_receipts

WINDOW = timedelta(days=14)
FILES_LATE_BY = timedelta(days=31)  # The till's file may come only once a month.
CLICKS_KEPT_FOR = WINDOW + FILES_LATE_BY
# What may tie a refund to its sale, the closest first.
_TIES = ("receipt", "reader_id", "recommendation_id")


class Tie(NamedTuple):
    book_id: int
    kind: str
    column: str
    value: int | str


class Line(NamedTuple):
    """The columns of a stored sale that decide its credit."""

    pk: int
    kind: str
    book_id: int
    reader_id: int | None
    receipt: str
    quantity: int
    occurred_at: datetime | None
    recommendation_id: str

    def ties(self) -> list[Tie]:
        given = {column: getattr(self, column) for column in _TIES}
        return [Tie(self.book_id, self.kind, *pair) for pair in given.items() if pair[1]]


def keep_click(*, reader: Reader, book_id: int, shelf: str) -> None:
    if not has_opted_out(reader):
        Click.objects.create(reader=reader, book_id=book_id, shelf=shelf)


def forget_old_clicks() -> None:
    Click.objects.filter(clicked_at__lt=timezone.now() - CLICKS_KEPT_FOR).delete()
    if since := kept_since():
        Click.objects.filter(clicked_at__lt=since).delete()


def credit_sales(sales: QuerySet[Sale]) -> None:
    """Call it in the transaction that adds or corrects these sales and refunds."""
    clicked = Click.objects.filter(reader=OuterRef("reader"), book=OuterRef("book"))
    lines = _lines(sales.filter(~Q(recommendation_id="") | Q(quantity__lt=0) | Exists(clicked)))
    credits = list(_credits([line for line in lines if line.quantity > 0]))
    for batch in batched(credit.sale_id for credit in credits):
        SaleCredit.objects.filter(sale__in=batch).delete()
    SaleCredit.objects.bulk_create(credits)
    if lines and SaleCredit.objects.exists():
        SaleCredit.objects.bulk_create(_taken_back(lines))


def _lines(sales: QuerySet[Sale]) -> list[Line]:
    return [Line(*row) for row in sales.values_list(*Line._fields)]


def _credits(sales: list[Line]) -> Iterator[SaleCredit]:
    clicks = defaultdict(list)
    columns = ["reader_id", "book_id", "clicked_at", "shelf"]
    readers = {sale.reader_id for sale in sales} - {None}
    for reader_id, book_id, *click in rows_among(Click, columns, "reader_id", readers):
        clicks[reader_id, book_id].append(click)
    for sale in sales:
        shelf = None
        if showing := read_id(sale.recommendation_id):
            shelf = showing.shelf
        elif moment := sale.occurred_at:
            theirs = clicks[sale.reader_id, sale.book_id]
            before = [click for click in theirs if moment - WINDOW <= click[0] < _latest(moment)]
            shelf = max(before)[1] if before else None
        if shelf:
            day = timezone.localdate(sale.occurred_at)
            yield SaleCredit(sale_id=sale.pk, shelf=shelf, day=day, copies=sale.quantity)


def _latest(moment: datetime) -> datetime:
    """When a sale may really have happened: tills give only the minute, or only the day."""
    local = timezone.localtime(moment)
    if local.time() == time.min:
        return local + timedelta(days=1)
    return moment + timedelta(minutes=0 if moment.second or moment.microsecond else 1)


def _taken_back(new: Collection[Line]) -> Iterator[SaleCredit]:
    """What refunds take from credited sales, now that these lines are stored."""
    # Files come in any order, so a refund may have been stored before its sale.
    refunds = sorted({line for line in new if line.quantity < 0} | _sharing(new, Q(quantity__lt=0)))
    # Its sale may have been unlinked since, so each refund first looks under that receipt.
    hidden = hidden_receipts(line.receipt for line in refunds)
    refunds[:0] = [
        line._replace(receipt=hidden[line.receipt], reader_id=None, recommendation_id="")
        for line in refunds
        if line.receipt
    ]
    purchases, now = _sharing(refunds, Q(quantity__gt=0)), timezone.now()
    by_tie = defaultdict(list)
    for sale in sorted(purchases, key=lambda s: (s.occurred_at or now, s.pk), reverse=True):
        for tie in sale.ties():
            by_tie[tie].append(sale)

    credits: dict[int, SaleCredit] = {}
    returned: Counter[int] = Counter()  # Copies, under the keys of both the sale and the refund.
    for batch in batched(line.pk for line in purchases):
        for credit in SaleCredit.objects.filter(sale__in=batch):
            if credit.refund_id:
                returned[credit.sale_id] -= credit.copies
            else:
                credits[credit.sale_id] = credit
    refund_ids = {line.pk for line in refunds}
    for pk, copies in rows_among(SaleCredit, ["refund", "copies"], "refund", refund_ids):
        returned[pk] -= copies

    for refund in refunds:
        # The closest tie that has any sales decides, and of those the latest goes first.
        tied = ([s for s in by_tie[tie] if _may_precede(s, refund)] for tie in refund.ties())
        for sale in next(filter(None, tied), []):
            left = (sale.quantity - returned[sale.pk], -refund.quantity - returned[refund.pk])
            if copies := min(left):
                returned.update({sale.pk: copies, refund.pk: copies})
                if given := credits.get(sale.pk):
                    yield SaleCredit(
                        sale_id=sale.pk,
                        refund_id=refund.pk,
                        shelf=given.shelf,
                        day=given.day,
                        copies=-copies,
                    )


def _sharing(lines: Collection[Line], among: Q) -> set[Line]:
    """The stored lines that have a tie to one of these."""
    ties = {tie for line in lines for tie in line.ties()}
    found: set[Line] = set()
    for column in _TIES:
        for batch in batched(sorted(tie for tie in ties if tie.column == column), 400):
            sales = Sale.objects.filter(among, **{f"{column}__in": {tie.value for tie in batch}})
            if column == "recommendation_id":  # It alone has no index.
                sales = sales.filter(book__in={tie.book_id for tie in batch})
            found.update(line for line in _lines(sales) if ties.intersection(line.ties()))
    return found


def _may_precede(sale: Line, refund: Line) -> bool:
    if sale.occurred_at and refund.occurred_at:
        return sale.occurred_at <= _latest(refund.occurred_at)
    return True
