"""Which lines are sales that the shop has already.

A line is looked for twice. Its fingerprint digests it as it was given, and so still finds it after
its reader is deleted or its edition moves to another book. Failing that, it is any stored sale of
the same book, customer, receipt, quantity and time, however that book was named or merged since.

An unlinked sale has neither fingerprint nor customer. A line that is still not found is one of
those if all the rest agrees, and no other line of its file has been taken for that one.
"""

import hashlib
import secrets
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence
from datetime import datetime
from decimal import Decimal
from itertools import chain, product
from typing import Any, NamedTuple

from bookstore.core.batches import batched
from bookstore.core.bulk import rows_among
from bookstore.readers.bulk.accounts import is_catch_all, is_placeholder
from bookstore.readers.history import opted_out_among
from bookstore.readers.models import Reader, Sale
from bookstore.readers.unlinking import NO_FINGERPRINT, VISIT, hidden_receipts, kept_account


class SaleRow(NamedTuple):
    book_id: int  # The primary key.
    reader: str = ""  # The external id.
    receipt: str = ""
    quantity: int = 1  # Negative for a refund.
    occurred_at: datetime | None = None
    kind: str = Sale.Kind.PURCHASE.value
    item: str = ""  # What the line called the book: `BookRef.spelling`.
    price: Decimal | None = None
    recommendation_id: str = ""
    file_line: int | None = None
    date_unread: bool = False
    event_id: str = ""  # If the sender has one, it alone tells this sale from every other.

    @property
    def stored_receipt(self) -> str:
        return self.receipt if self.receipt and not is_placeholder(self.receipt) else ""

    @property
    def is_undated(self) -> bool:
        """Whether nothing tells it from the same customer's buying the book again."""
        return not (self.occurred_at or self.date_unread or self.event_id or self.stored_receipt)


class Origin(NamedTuple):
    """Where some rows come from, and what their sender says of them."""

    file_digest: int | None = None
    catch_all: Collection[str] = ()
    undated_are_new: bool = False  # Even if another file has the same lines.

    def is_reader(self, account: str) -> bool:
        return account not in self.catch_all and not is_catch_all(account)


class FilePass:
    """What one pass over a file carries from part to part, since parts go by reader."""

    def __init__(self) -> None:
        self.salt = secrets.token_bytes()
        self._taken = bytearray()  # By primary key: a set of millions would fill the memory.

    def take(self, unlinked_sale_ids: Iterable[int]) -> None:
        for pk in unlinked_sale_ids:
            self._taken.extend(bytes(max(0, pk + 1 - len(self._taken))))
            self._taken[pk] = True

    def has_taken(self, pk: int) -> bool:
        return pk < len(self._taken) and bool(self._taken[pk])


class StoredSale(NamedTuple):
    pk: int
    file_digest: int | None
    price: Decimal | None
    recommendation_id: str
    date_unread: bool


class Matches(NamedTuple):
    new: dict[str, int]  # The index of each row by its fingerprint, in the rows' order.
    stored: dict[int, StoredSale]  # By the row's index. No sale stands for two rows.


_IDENTITY = ("kind", "book_id", "quantity", "receipt", "occurred_at", "reader_id", "account")
_UNLINKED = Sale.objects.filter(unlinked__isnull=False)


def match_sales(
    rows: Sequence[SaleRow], usable: Sequence[int], origin: Origin, file_pass: FilePass
) -> Matches:
    """`usable` are the indexes of the rows to look for."""
    new, stored = _fingerprints(rows, usable, origin), {}
    columns = ["fingerprint", *StoredSale._fields]
    for fingerprint, *sale in rows_among(Sale, columns, "fingerprint", list(new)):
        stored[new.pop(fingerprint)] = StoredSale(*sale)
    sought = {key: index for key, index in new.items() if not rows[index].event_id}
    names = filter(origin.is_reader, {rows[index].reader for index in sought.values()})
    readers = dict(rows_among(Reader, ["external_id", "id"], "external_id", names))
    taken = {sale.pk for sale in stored.values()}
    alike: dict[tuple[Any, ...], list[StoredSale]] = defaultdict(list)
    for found in _candidates([rows[index] for index in sought.values()], readers, origin):
        sale = StoredSale(*found[len(_IDENTITY) :])
        if sale.pk not in taken:
            taken.add(sale.pk)
            own = sale.file_digest == origin.file_digest
            alike[*found[: len(_IDENTITY)], sale.date_unread, own].append(sale)
    lines = {(book, receipt) for _, book, _, receipt, *_ in alike}
    for fingerprint, index in sought.items():
        row = rows[index]
        keys = _keys(row, readers, origin) if (row.book_id, row.stored_receipt) in lines else ()
        if sales := next(filter(None, map(alike.get, keys)), None):
            stored[new.pop(fingerprint)] = sales.pop()
    matches = Matches(new, stored)
    if new and _UNLINKED.exists():
        _match_unlinked(rows, matches, origin, file_pass)
    return matches


def _fingerprints(rows: Sequence[SaleRow], usable: Sequence[int], origin: Origin) -> dict[str, int]:
    seen: Counter[str] = Counter()
    lines: dict[str, int] = {}
    for index in usable:
        row = rows[index]
        moment = row.occurred_at.timestamp() if row.occurred_at else ""
        item = row.item or f"#{row.book_id}"
        line = f"{row.kind}\0{row.reader}\0{row.receipt}\0{item}\0{row.quantity}\0{moment}"
        if not moment and row.is_undated:  # Only within its own file is it surely the same sale.
            line += f"\0file {origin.file_digest}"
        seen[line] += 1
        identity = f"event\0{row.event_id}" if row.event_id else f"{line}\0{seen[line]}"
        lines.setdefault(hashlib.blake2b(identity.encode(), digest_size=16).hexdigest(), index)
    return lines


def _candidates(rows: Sequence[SaleRow], readers: dict[str, int], origin: Origin) -> Iterator[Any]:
    """The stored sales that could be these rows, each row's through the index that suits it."""
    receipts, reader_ids, books, moments = set(), set(), set(), set()
    for row in rows:
        if receipt := row.stored_receipt:
            receipts.add(receipt)
        elif row.reader in readers:
            reader_ids.add(readers[row.reader])
        elif not origin.is_reader(row.reader):
            books.add(row.book_id)
            moments.add(row.occurred_at)
    columns = [*_IDENTITY, *StoredSale._fields]
    anonymous = Sale.objects.filter(receipt="", reader=None, unlinked=None)
    periods = [anonymous.filter(occurred_at=None)]
    if dated := list(filter(None, moments)):
        periods.append(anonymous.filter(occurred_at__range=(min(dated), max(dated))))
    return chain(
        rows_among(Sale, columns, "receipt", receipts),
        rows_among(Sale, columns, "reader_id", reader_ids),
        *(
            sales.filter(book_id__in=batch).values_list(*columns)
            for batch in batched(books)
            for sales in periods
        ),
    )


def _keys(row: SaleRow, readers: dict[str, int], origin: Origin) -> Iterator[tuple[Any, ...]]:
    """The kinds of stored sale that this row may be, the closest first."""
    receipt = row.stored_receipt
    # The first release kept no account's name.
    customers: list[tuple[int | None, str | None]]
    if not origin.is_reader(row.reader):
        customers = [(None, row.reader), (None, None)]
    else:
        reader = readers.get(row.reader, 0)
        customers = [(reader, ""), (reader, None)]
    for own, (moment, date_unread), customer in product(
        _files(row, origin), _times(row), customers
    ):
        yield row.kind, row.book_id, row.quantity, receipt, moment, *customer, date_unread, own
    if receipt:  # It also read fewer columns as the customer. This file's own lines are replaced.
        yield (
            row.kind,
            row.book_id,
            row.quantity,
            receipt,
            row.occurred_at,
            None,
            None,
            False,
            False,
        )


def _times(row: SaleRow) -> list[tuple[datetime | None, bool]]:
    """Its own, and that of a line whose date could not be read before."""
    return [(row.occurred_at, row.date_unread), *([(None, True)] if row.occurred_at else [])]


def _files(row: SaleRow, origin: Origin) -> tuple[bool, ...]:
    """Whether a sale that it may be came from this same file."""
    return (True,) if origin.undated_are_new and row.is_undated else (True, False)


def _match_unlinked(
    rows: Sequence[SaleRow], matches: Matches, origin: Origin, file_pass: FilePass
) -> None:
    """Moves the new rows that are unlinked sales to the stored ones."""
    sought = [rows[index] for index in matches.new.values()]
    found = {sale.pk for sale in matches.stored.values()}
    alike: dict[tuple[Any, ...], list[StoredSale]] = defaultdict(list)
    for sale in sorted(_unlinked_candidates(sought), key=lambda sale: -sale.pk):
        if sale.pk not in found and not file_pass.has_taken(sale.pk):
            key = (
                *(sale.book_id, sale.occurred_at, sale.date_unread, sale.kind, sale.quantity),
                *(sale.unlinked, VISIT if sale.receipt.startswith(VISIT) else sale.receipt),
                *(sale.file_digest == origin.file_digest, sale.account),
                sale.fingerprint.startswith(NO_FINGERPRINT),
            )
            alike[key].append(StoredSale._make(getattr(sale, name) for name in StoredSale._fields))
    if not alike:
        return
    hidden = hidden_receipts(row.stored_receipt for row in sought)
    opted_out = opted_out_among(row.reader for row in sought)
    for fingerprint, index in list(matches.new.items()):
        row = rows[index]
        keys = _unlinked_keys(row, hidden.get(row.stored_receipt), row.reader in opted_out, origin)
        if sales := next(filter(None, map(alike.get, keys)), None):
            matches.stored[matches.new.pop(fingerprint)] = sales.pop()
            file_pass.take([matches.stored[index].pk])


def _unlinked_candidates(rows: Sequence[SaleRow]) -> Iterator[Any]:
    wanted = {(row.book_id, moment) for row in rows for moment, _ in _times(row)}
    columns = [*_IDENTITY, *StoredSale._fields, "unlinked", "fingerprint"]
    moments = batched({moment for _, moment in wanted if moment})
    periods = (_UNLINKED.filter(occurred_at__in=batch) for batch in moments)
    undated = _UNLINKED.filter(occurred_at=None)
    if all(row.occurred_at for row in rows):
        undated = undated.filter(date_unread=True)
    for sales in chain([undated], periods):
        for sale in sales.values_list(*columns, named=True).iterator():
            if (sale.book_id, sale.occurred_at) in wanted:
                yield sale


def _unlinked_keys(
    row: SaleRow, receipt: str | None, opted_out: bool, origin: Origin
) -> Iterator[tuple[Any, ...]]:
    """The kinds of unlinked sale that this row may be, the closest first."""
    causes = (
        [Sale.Unlinked.ON_REQUEST, Sale.Unlinked.BY_AGE] if opted_out else [Sale.Unlinked.BY_AGE]
    )
    # A deleted reader's sales had no receipt left, and the first release kept no account.
    receipts = [receipt, ""] if receipt else [""] if is_catch_all(row.reader) else [VISIT, ""]
    accounts = [kept_account(row.reader), None]
    # An event that kept its fingerprint would have been found by it.
    without_fingerprint = [True] if row.event_id else [True, False]
    choices = (causes, receipts, _files(row, origin), accounts, without_fingerprint)
    for time, *rest in product(_times(row), *choices):
        yield row.book_id, *time, row.kind, row.quantity, *rest
