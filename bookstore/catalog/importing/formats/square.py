"""Square's export of its item library."""

import re
from collections import defaultdict

from bookstore.catalog.importing.fields import UNCOUNTED
from bookstore.catalog.importing.formats.products import (
    Line,
    Products,
    is_yes,
    lines_of,
    product_fields,
)
from bookstore.core.errors import Refusal
from bookstore.core.importing.formats import Remarks, Rows, TableFormat
from bookstore.core.tables.columns import field
from bookstore.core.tables.numbers import Numbers
from bookstore.core.tables.table import Table
from bookstore.core.text import name_key

_FIELDS = product_fields(
    field("token", "Square's token"),
    field("variation_name", "Variation name"),
    field("categories", "Categories", "category"),
    field("barcode", "Barcode", "gtin"),
    field("visibility", "Visibility", "square online item visibility"),
    field("sale_price", "Sale price", "online sale price"),
    field("archived", "Archived"),
    field("quantity", "Copies at one location", "current quantity *", repeats=True),
    field("permalink", "Permalink"),
    attribute_name="option name {}",
    attribute_value="option value {}",
)
_CATEGORY_ID = re.compile(r"\s*\([A-Z0-9]{20,}\)")


def _rows(table: Table, remarks: Remarks) -> Rows:
    products, numbers = Products(table, remarks), Numbers(table, "price")
    items: dict[tuple[str, str, int], list[Line]] = defaultdict(list)
    for line in lines_of(table):
        values = line.values
        price = line("sale_price") or line("price")
        values["price"] = "" if price.lower() == "variable" else price
        try:
            counts = [numbers.whole(text, "quantity") for text in line("quantity").splitlines()]
            values["quantity"] = str(sum(counts)) if counts else UNCOUNTED
        except Refusal as refusal:
            remarks.warn(line.number, f"{refusal} The row was imported without its quantity.")
            values["quantity"] = ""
        if "quantity" not in table.columns:
            values["quantity"] = ""
        if not line.attributes:
            line.attributes["Variation"] = line("variation_name")
        # Two items may have one name, but no item has two variations of one name.
        item = (name_key(line("title")), name_key(line("description")), 0)
        if any(other("variation_name") == line("variation_name") for other in items[item]):
            item = (*item[:2], line.number)
        items[item].append(line)
    for lines in items.values():
        item_line = lines[0]
        # "Unavailable" is not hidden: that is every item of a shop which does not sell online.
        is_hidden = all(is_yes(x("archived")) or x("visibility").lower() == "hidden" for x in lines)
        item_line.values["hidden"] = "yes" if is_hidden else "no"
        if item_line("permalink").startswith("http") and not is_hidden:
            item_line.values["product_url"] = item_line("permalink")
        categories = _CATEGORY_ID.sub("", item_line("categories")).split(",")
        yield from products.rows(item_line, lines, filter(None, map(str.strip, categories)))


SQUARE = TableFormat("Square items", _FIELDS, ["token", "title", "variation_name"], _rows)
