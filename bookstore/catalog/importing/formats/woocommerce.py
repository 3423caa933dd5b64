"""WooCommerce's export of products."""

import html
import re
from collections import defaultdict

from django.utils import timezone

from bookstore.catalog.importing.fields import UNCOUNTED
from bookstore.catalog.importing.formats.cells import listed
from bookstore.catalog.importing.formats.products import (
    Line,
    Products,
    is_yes,
    lines_of,
    product_fields,
)
from bookstore.core.errors import Refusal
from bookstore.core.importing.formats import Remarks, Rows, TableFormat
from bookstore.core.tables.cells import Ambiguous, read_code
from bookstore.core.tables.columns import field
from bookstore.core.tables.dates import Dates
from bookstore.core.tables.table import Table

_FIELDS = product_fields(
    field("id", "WooCommerce's id"),
    field("type", "Product type"),
    field("barcode", "Barcode", "gtin upc ean or isbn, gtin, ean, meta global unique id"),
    field("isbn", "ISBN", "isbn13, meta isbn, meta isbn13, meta book isbn", repeats=True),
    field(
        "authors", "Authors", "author, meta author, meta authors, meta book author", repeats=True
    ),
    field("published", "Published"),
    field("visibility", "Visibility", "visibility in catalog, visibility in catalogue"),
    field("short_description", "Short description"),
    field("sale_starts", "Sale starts", "date sale price starts"),
    field("sale_ends", "Sale ends", "date sale price ends"),
    field("in_stock", "In stock?"),
    field("quantity", "Copies in stock", "stock"),
    field("sale_price", "Sale price"),
    field("regular_price", "Regular price"),
    field("categories", "Categories"),
    field("images", "Images"),
    field("parent", "Parent"),
    field("product_url", "Product page", "external url"),
    attribute_name="attribute {} name",
    attribute_value="attribute {} values",
)
_COMMA = re.compile(r"(?<!\\),")
_NEWLINE = re.compile(r"(?<!\\)\\n")


def _rows(table: Table, remarks: Remarks) -> Rows:
    products, dates = Products(table, remarks), Dates(table, "sale_starts", "sale_ends")
    lines = list(lines_of(table))
    parents = {
        name: line.number
        for line in lines
        if not line("parent")
        for name in (f"id:{_id(line)}", line("sku"))
        if name
    }
    variations = defaultdict(list)
    for line in lines:
        _unescape(line)
        line.values["price"] = _price(line, dates, remarks)
        line.values["quantity"] = _quantity(line)
        if line("parent") in parents:
            variations[parents[line("parent")]].append(line)
    for product in lines:
        if "grouped" in product("type"):
            remarks.skip("a group of other products", product("title"))
        elif "variation" in product("type") and product("parent") not in parents:
            # Its name is not the book's title, so it can only update an edition that is here.
            product.values.pop("title", "")
            yield from products.rows(product, [product], [])
        elif product("parent") not in parents:
            _describe(product, variations[product.number], products)
            variants = variations[product.number] or [product]
            yield from products.rows(product, variants, _items(product("categories")))


def _id(line: Line) -> str:
    return read_code(line("id") or line("book_id"), "id")


def _items(cell: str) -> list[str]:
    items = (html.unescape(item.replace("\\,", ",")).strip() for item in _COMMA.split(cell))
    return [item for item in items if item]


def _unescape(line: Line) -> None:
    for name, text in line.attributes.items():
        line.attributes[name] = "; ".join(_items(text))
    blurb = line("description") or line("short_description")
    blurb = _NEWLINE.sub("\n", blurb).replace("\\\\n", "\\n")
    # WordPress makes the paragraphs when it shows the page.
    has_paragraphs = "<p" in blurb or "<" not in blurb
    line.values["description"] = blurb if has_paragraphs else blurb.replace("\n", "<br>")
    line.values["keywords"] = listed(_items(line("keywords")))


def _price(line: Line, dates: Dates, remarks: Remarks) -> str:
    regular = line("price") or line("regular_price")
    if not line("sale_price"):
        return regular
    today = timezone.localdate()
    try:
        start, end = (
            dates.read(line(name)).date() if line(name) else today
            for name in ("sale_starts", "sale_ends")
        )
    except Ambiguous as doubt:
        raise doubt.at(line.number) from None
    except Refusal as refusal:
        remarks.warn(line.number, f"{refusal} The row was imported without its sale price.")
        return regular
    return line("sale_price") if start <= today <= end else regular


def _quantity(line: Line) -> str:
    if line("quantity") not in ("", "parent"):
        return line("quantity")
    return line("in_stock") and (UNCOUNTED if is_yes(line("in_stock")) else "0")


def _describe(product: Line, variations: list[Line], products: Products) -> None:
    values = product.values
    is_hidden = not is_yes(product("published") or "1") or product("visibility").lower() == "hidden"
    values["hidden"] = "yes" if is_hidden else "no"
    values.setdefault("cover_url", next(iter(_items(product("images"))), ""))
    if _id(product).isdecimal() and not is_hidden and not product("product_url"):
        # The export has no slug. WordPress leads from a post's number to its page.
        values["product_url"] = products.page(f"/?post_type=product&p={_id(product)}")
    for variation in variations:
        if not is_hidden and not is_yes(variation("published") or "1"):
            variation.values["quantity"] = "0"  # It is switched off.
        for name in variation.attributes:  # The product lists every choice.
            product.attributes.pop(name, None)


WOOCOMMERCE = TableFormat(
    "WooCommerce products", _FIELDS, ["type", "regular_price", "published"], _rows
)
