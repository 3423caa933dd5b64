"""Which shelf a sale or loan counts for. It is decided as the sale is stored, and then kept.

A sale that carries a `recommendation_id` counts for that shelf. Any other counts for the shelf
from which its reader last opened the book, if that was in the 14 days before.
"""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Iterator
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
    # Files come in any order, so a refund may have been stored before its sale.
    for books in batched({line.book_id for line in lines}):
        SaleCredit.objects.bulk_create(_taken_back(books))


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


def _taken_back(book_ids: Collection[int]) -> Iterator[SaleCredit]:
    """What the refunds of these books take from credited sales, beyond what they have taken."""
    credits: dict[int, SaleCredit] = {}
    returned: Counter[int] = Counter()  # Copies, under the keys of both the sale and the refund.
    refunds = Sale.objects.filter(book__in=book_ids, quantity__lt=0)
    refunded = SaleCredit.objects.filter(sale__book__in=refunds.values("book"))
    for credit in refunded:
        if credit.refund_id is None:
            credits[credit.sale_id] = credit
        else:
            returned.update({credit.sale_id: -credit.copies, credit.refund_id: -credit.copies})
    if not credits:
        return
    lines = _lines(refunds.filter(book__in=refunded.values("sale__book")).order_by("pk"))
    # Its sale may have been unlinked since, so each refund first looks under that receipt.
    hidden = hidden_receipts(line.receipt for line in lines)
    lines[:0] = [
        line._replace(receipt=hidden[line.receipt], reader_id=None, recommendation_id="")
        for line in lines
        if line.receipt
    ]
    purchases = _purchases_behind(lines)
    for refund in lines:
        for sale in _refunded_by(refund, purchases[refund.book_id]):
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


def _purchases_behind(refunds: Iterable[Line]) -> dict[int, list[Line]]:
    """By book, the sales that share a receipt, a reader or an id with a refund. Latest first."""
    found: set[Line] = set()
    for batch in batched(refunds, 200):
        shared = Q()
        for column in ("receipt", "reader_id", "recommendation_id"):
            shared |= Q(**{f"{column}__in": {getattr(line, column) for line in batch} - {""}})
        books = {line.book_id for line in batch}
        found.update(_lines(Sale.objects.filter(shared, book__in=books, quantity__gt=0)))
    by_book = defaultdict(list)
    now = timezone.now()
    for sale in sorted(found, key=lambda sale: (sale.occurred_at or now, sale.pk), reverse=True):
        by_book[sale.book_id].append(sale)
    return defaultdict(list, by_book)


def _refunded_by(refund: Line, sales: list[Line]) -> list[Line]:
    """The sales on its receipt; failing that its reader's, or else those with its id."""
    earlier = [
        sale
        for sale in sales
        if sale.kind == refund.kind
        and not (
            sale.occurred_at
            and refund.occurred_at
            and sale.occurred_at > _latest(refund.occurred_at)
        )
    ]
    for column in ("receipt", "reader_id", "recommendation_id"):
        value = getattr(refund, column)
        if value and (alike := [sale for sale in earlier if getattr(sale, column) == value]):
            return alike
    return []
