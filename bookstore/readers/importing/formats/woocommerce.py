"""WooCommerce's orders, as the Advanced Order Export plugin writes them: a row for each line."""

from bookstore.core.importing.formats import Remarks, Rows
from bookstore.core.tables.columns import field
from bookstore.core.tables.table import Table
from bookstore.core.text import fold
from bookstore.readers.importing.formats import Export, headed

FIELDS = [
    *headed(
        receipt="order number, order id",
        user_id="",
        email="email (billing)",
        date="order date",
        status="order status",
        sku="",
        isbn="gtin",
        title="item name, product name, name",
        quantity="",
        price="item cost",
        recommendation_id="",
    ),
    field("net_quantity", "Quantity less refunds", "quantity (- refund)"),
]
_OF_THE_ORDER = ("receipt", "user_id", "email", "date", "status")
# Any state that a shop adds, such as "shipped", is a sale.
_UNPAID = {"pending", "pending payment", "on hold", "draft", "checkout draft", "trash"}


def _rows(table: Table, remarks: Remarks) -> Rows:
    order: dict[str, str] = {}
    for line, row in table.records():
        # The plugin can be set to fill an order's columns on its first line only.
        if row["date"] or row["receipt"] not in ("", order.get("receipt")):
            order = {name: row[name] for name in _OF_THE_ORDER}
        row.update(order)
        if fold(row["status"]).removeprefix("wc ") in _UNPAID:
            row["status"] = "unpaid"
        quantity = row["net_quantity"] or row["quantity"]
        yield line, {**row, "quantity": quantity, "whole_order": "yes"}


WOOCOMMERCE_ORDERS = Export(
    "WooCommerce orders",
    FIELDS,
    ["Order Number|Order ID", "Order Status", "Quantity (- Refund)|Email (Billing)"],
    _rows,
)
