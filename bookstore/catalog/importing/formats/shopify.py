"""Shopify's export of products, under its older headings and its newer ones."""

from collections import defaultdict
from collections.abc import Sequence
from urllib.parse import quote

from bookstore.catalog.audiences import audience_named
from bookstore.catalog.importing.fields import UNCOUNTED
from bookstore.catalog.importing.formats.cells import NOT_A_BOOK
from bookstore.catalog.importing.formats.products import (
    Line,
    Products,
    is_no,
    is_yes,
    lines_of,
    product_fields,
)
from bookstore.core.importing.formats import Remarks, Rows, TableFormat
from bookstore.core.tables.columns import field
from bookstore.core.tables.lists import split_words
from bookstore.core.tables.table import Table

_FIELDS = product_fields(
    field("handle", "Handle", "url handle"),
    field("vendor", "Vendor, as the publisher"),
    field("category", "Product category"),
    field("type", "Product type", "custom product type"),
    field("published", "Published on online store"),
    field("status", "Status"),
    field("barcode", "Barcode", "variant barcode, variant barcodes, barcodes"),
    field("tracker", "Inventory tracker", "variant inventory tracker"),
    field("quantity", "Copies in stock", "variant inventory qty, inventory quantity"),
    field("cover_url", "Cover address", "image src, product image url"),
    field("gift_card", "Gift card"),
    field("format", "Format", "binding, book format, book cover type"),
    field("language", "Language", "language version"),
    attribute_name="option{} name",
    attribute_value="option{} value",
)


def _rows(table: Table, remarks: Remarks) -> Rows:
    products = Products(table, remarks)
    by_handle: dict[str, list[Line]] = defaultdict(list)
    for line in lines_of(table):
        by_handle[line("handle") or f"line {line.number}"].append(line)
    for lines in by_handle.values():
        product = next((line for line in lines if line("title")), lines[0])
        if is_yes(product("gift_card")):
            remarks.skip(NOT_A_BOOK, product("title"))
            continue
        # The other rows only add an image.
        variants = [line for line in lines if line is product or line.attributes or line("price")]
        for variant in variants:
            # Only a product's first row names its options.
            names = [*product.attributes] if variant is not product else []
            variant.attributes.update(zip(names, _take_unnamed(variant), strict=False))
            if "tracker" in table.columns and not variant("tracker"):
                variant.values["quantity"] = UNCOUNTED
        _describe(product, products, lines)
        yield from products.rows(product, variants, filter(None, [product("type")]))
    if "authors" not in table.columns:
        remarks.notes.append(
            "No column holds authors. If your vendors are the authors, set the column “Vendor” "
            "to authors and import the file again."
        )


def _take_unnamed(variant: Line) -> list[str]:
    return [variant.attributes.pop(name) for name in list(variant.attributes) if name.isdecimal()]


def _describe(product: Line, products: Products, lines: list[Line]) -> None:
    values = product.values
    is_hidden = product("status").lower() not in ("", "active") or is_no(product("published"))
    if product("status") or product("published"):
        values["hidden"] = "yes" if is_hidden else "no"
    if product("handle") and not is_hidden:
        values.setdefault("product_url", products.page(f"/products/{quote(product('handle'))}"))
    values.setdefault("publisher", product("vendor"))
    values["cover_url"] = next(filter(None, (line("cover_url") for line in lines)), "")
    if product("genres").islower():  # Shopify's own list of genres is exported as handles.
        values["genres"] = product("genres").replace("-", " ").title()
    if product("authors").startswith("gid://"):  # A link to a record that is not in the file.
        del values["authors"]
    if product("audience").islower():  # Its own list again, such as "adults; young-adults".
        named = {audience_named(word) for word in split_words(values.pop("audience"))}
        values["audience"] = named.pop() if len(named) == 1 else ""


class _Shopify(TableFormat):
    def fits(self, headings: Sequence[str]) -> bool:
        """A file that was made for Shopify's importer may have no options."""
        return super().fits(headings) or {"Handle", "Variant Price"}.issubset(headings)


SHOPIFY = _Shopify("Shopify products", _FIELDS, ["handle", "attribute_value", "price"], _rows)
