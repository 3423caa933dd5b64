"""Whether a line of a till's or library's file is a sale, a refund, a loan or none of them."""

import re
from functools import cached_property

from bookstore.core.tables.table import Table
from bookstore.core.text import fold
from bookstore.readers.models import Sale

_LOAN = re.compile(r"loan(?:s|ed)?|check(?:ed)? ?out|issued?|borrow(?:ed)?|ausleihe|pret")
_SALE = re.compile(r"\b(?:sales?|sold|purchased?)\b")
_REFUND = re.compile(
    r"(?<!sale or )(?<!no )\b(?:refund(?:s|ed)?|return(?:s|ed)?|rtn|credit (?:note|memo)"
    r"|retoure?|ruckgabe|gutschrift|remboursement|devolucion|reembolso)\b"
)
_CALLED_OFF = re.compile(r"\b(?:void(?:ed)?|cancell?ed|declined|failed|unpaid|storniert|annule)\b")
_NO_EVENT = re.compile(r"renew(?:al|ed)?|check(?:ed)? ?in|hold|reserv(?:e|ation)|discount|quote")
_PAYMENTS = {"cash", "card", "debit"}


class Events:
    def __init__(self, table: Table, *, loans: bool) -> None:
        self._table, self._loans = table, loans

    def read(self, quantity: int, kind: str, status: str, money_back: bool) -> tuple[int, str]:
        """The quantity, which is negative for a refund, and the `Sale.Kind`.

        For a line that is no event, 0 and the word that says so.
        """
        kind, status = fold(kind), fold(status)
        # "Credit" may also be how the customer paid.
        is_refund = _REFUND.search(kind) or (kind == "credit" and not self._kinds & _PAYMENTS)
        if _CALLED_OFF.search(status) or (status in ("refunded", "wc refunded") and not is_refund):
            return 0, status
        if _CALLED_OFF.search(kind) or _NO_EVENT.fullmatch(kind):
            return 0, kind
        if not quantity:
            return 0, "no copies"
        if _LOAN.fullmatch(kind):
            return quantity, Sale.Kind.LOAN.value
        # A library's log names its loans, and a book that comes back was still read.
        if (kind and self._is_a_library_log) or (is_refund and self._loans):
            return 0, kind
        if self._loans:
            return quantity, Sale.Kind.LOAN.value
        return -abs(quantity) if is_refund or money_back else quantity, Sale.Kind.PURCHASE.value

    @cached_property
    def _kinds(self) -> set[str]:
        return {fold(text) for text in set(self._table.values("kind"))}

    @cached_property
    def _is_a_library_log(self) -> bool:
        return any(map(_LOAN.fullmatch, self._kinds)) and not any(map(_SALE.search, self._kinds))
