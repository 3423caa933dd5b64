"""The readers and books that a bulk write touches."""

import re
from collections.abc import Collection, Iterable, Sequence
from typing import NamedTuple

from bookstore.core.batches import batched
from bookstore.core.bulk import insert_values, rows_among, update_rows
from bookstore.core.id_lists import IN_LIST, id_list
from bookstore.core.sql import fetch_all
from bookstore.readers.models import Reader
from bookstore.readers.totals import Rater

MAX_ID_LENGTH = 100
_CONTROL = re.compile("[\x00-\x1f\ud800-\udfff]")
BOOK_GONE = "This book is no longer in the catalogue."


def id_problem(text: str, what: str) -> str:
    if len(text) > MAX_ID_LENGTH:
        return f"The {what} is longer than {MAX_ID_LENGTH} characters."
    return f"The {what} has a control character in it." if _CONTROL.search(text) else ""


def existing_books(book_ids: Iterable[int]) -> set[int]:
    rows = fetch_all(f"SELECT id FROM catalog_book WHERE id {IN_LIST}", [id_list(set(book_ids))])
    return {pk for (pk,) in rows}


class SharedOrder(NamedTuple):
    """Lets two writes in one transaction interleave their rows in each reader's order."""

    ranks: Sequence[int]  # For each row, its place among its reader's rows in both writes.
    starts: dict[int, int]  # The same for both: each reader's last position before either.


class Readers:
    """Readers by external id, locked for this transaction, and the places given out to them."""

    def __init__(
        self,
        external_ids: Collection[str],
        *,
        create: bool,
        dry_run: bool,
        order: SharedOrder | None,
    ) -> None:
        self._order = order
        self.pks = dict(rows_among(Reader, ["external_id", "id"], "external_id", external_ids))
        missing = sorted(set(external_ids) - self.pks.keys()) if create else []
        self.created = len(missing)
        if dry_run:
            self.pks |= {name: -number for number, name in enumerate(missing, start=1)}
            self.last_positions = dict.fromkeys(self.pks.values(), 0)
            return
        # In order of name, so that two calls with the same new readers cannot deadlock.
        insert_values(Reader, [{"external_id": name} for name in missing], ignore_conflicts=True)
        self.pks.update(rows_among(Reader, ["external_id", "id"], "external_id", missing))
        self.last_positions = {}
        self.raters: dict[int, Rater] = {}
        for batch in batched(sorted(self.pks.values())):
            locked = Reader.objects.filter(pk__in=batch).select_for_update(no_key=True)
            rows = locked.order_by("pk").values_list("pk", "last_position", *Rater._fields)
            for pk, last, *rater in rows:
                self.last_positions[pk], self.raters[pk] = last, Rater(*rater)
        self.pks = {name: pk for name, pk in self.pks.items() if pk in self.last_positions}
        self._before = dict(self.last_positions)

    def take_position(self, pk: int, row: int) -> int:
        """For the row with this index."""
        last = self.last_positions[pk]
        order = self._order
        position = order.starts.setdefault(pk, last) + order.ranks[row] if order else last + 1
        if position > last:
            self.last_positions[pk] = position
        return position

    def save_positions(self) -> None:
        moved = [(last, pk) for pk, last in self.last_positions.items() if last != self._before[pk]]
        update_rows(Reader, ["last_position"], moved)
