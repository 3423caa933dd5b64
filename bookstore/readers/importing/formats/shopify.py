"""Shopify's export of orders: a row for each line, and the order's state on its first."""

import re
from urllib.parse import unquote

from bookstore.core.importing.formats import Remarks, Rows
from bookstore.core.tables.columns import field
from bookstore.core.tables.table import Table
from bookstore.core.text import counted, fold
from bookstore.readers.importing.formats import Export, headed

FIELDS = [
    *headed(
        receipt="name",
        user_id="",
        email="",
        date="created at",
        status="financial status",
        sku="lineitem sku",
        isbn="",
        title="lineitem name",
        quantity="lineitem quantity",
        price="lineitem price",
        recommendation_id="",
    ),
    field("line_discount", "Discount on the line", "lineitem discount"),
    field("cancelled_at", "Date cancelled"),
    field("cart_attributes", "Shelves noted on the order", "note attributes"),
]
_OF_THE_ORDER = ("user_id", "email", "date", "status", "cancelled_at", "cart_attributes")
# The export has no line's own properties, so the recipe in docs/widget.md notes this on the cart.
_SHELF_NOTE = re.compile(r"grundy/([^\s/]{1,300})/([\w:-]+)")
_UNPAID = {"pending", "expired"}


def only_shelf_notes(attributes: str) -> str:
    """The rest may be a gift's message."""
    return " ".join(found[0] for found in _SHELF_NOTE.finditer(attributes))


def _rows(table: Table, remarks: Remarks) -> Rows:
    orders: dict[str, dict[str, str]] = {}  # A spreadsheet may have sorted an order's lines apart.
    for _, row in table.records():
        if row["status"] and row["receipt"]:
            orders.setdefault(row["receipt"], {name: row[name] for name in _OF_THE_ORDER})
    for line, row in table.records():
        row.update(orders.get(row["receipt"], {}))
        for sku, recommendation_id in _SHELF_NOTE.findall(row.pop("cart_attributes", "")):
            if unquote(sku) == row["sku"]:
                row["recommendation_id"] = row["recommendation_id"] or recommendation_id
        if row["cancelled_at"]:
            row["status"] = "cancelled"
        elif fold(row["status"]) in _UNPAID:
            row["status"] = "unpaid"
        yield line, {**row, "whole_order": "yes"}
    if partly := sum(fold(order["status"]) == "partially refunded" for order in orders.values()):
        remarks.notes.append(
            f"Counted {counted(partly, 'partly refunded order')} in full, "
            "since Shopify does not say which line was refunded."
        )


SHOPIFY_ORDERS = Export("Shopify orders", FIELDS, ["Name", "Lineitem name|Lineitem sku"], _rows)
