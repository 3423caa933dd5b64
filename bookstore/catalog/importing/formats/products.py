"""What web shops' and tills' lists of products share: variants, categories, and other goods."""

import re
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from bookstore.catalog.importing.fields import BOOK_FIELDS
from bookstore.catalog.importing.formats.cells import NOT_A_BOOK, genres_among, listed
from bookstore.catalog.isbn import isbn13_or_none
from bookstore.catalog.lookup import books_by_code
from bookstore.core.importing.formats import Remarks, Rows
from bookstore.core.models import Shop
from bookstore.core.tables.cells import clean
from bookstore.core.tables.columns import Field, Vocabulary
from bookstore.core.tables.lists import split_words
from bookstore.core.tables.table import Table

_MOST_ATTRIBUTES = 40
_ATTRIBUTES = Vocabulary(
    [
        field
        for field in BOOK_FIELDS
        if field.name
        in (
            *("authors", "isbn", "subtitle", "genres", "series", "volume", "year", "language"),
            *("audience", "format", "publisher", "pages", "published_on", "thema", "bic"),
        )
    ]
)
_OF_ONE_EDITION = ("isbn", "barcode", "sku", "price", "quantity")
_TELL_BOOKS_APART = {"isbn", "barcode", "authors", "type", "category", "categories"}
_NO_CHOICE = {"default title", "regular", "default"}
_BOOKISH = re.compile(
    r"\b(?:(?:e-?|audio|cook|text)?books?|paperbacks?|hardbacks?|hardcovers?|(?:non-?)?fiction"
    r"|novels?|biograph(?:y|ies)|memoirs?|thrillers?|literature|poetry"
    r"|manga|comics|bücher|buch|livres?|libros?|libri|boeken)\b"
    r"(?![ -](?:accessor|bag|light|end|mark|token|voucher|sleeve|cover|stand|plate|club"
    r"|lover|sub))",
    re.IGNORECASE,
)
_NO_GENRE = re.compile(
    r"(?:all |print |new |used )?(?:e-?)?books?|uncategori[sz]ed|all|shop|media|default"
    r"|paperbacks?|hardbacks?|hardcovers?",
    re.IGNORECASE,
)
# What may come before an ISBN: the type of code, or the zero that makes a GTIN-14 of it.
_CODE_TYPE = re.compile(r"^(?:upc|ean|gtin|isbn|asin):|^0(?=97\d{11}$)", re.IGNORECASE)
_MEANT_FOR_ISBN = re.compile(r"97[89][\d -]{10,14}|9[.,]7[89]\d*E\+?12", re.IGNORECASE)
_BINDING = re.compile(r" \((paperback|hardcover|hardback|board book|mass market[\w ]*)\)$", re.I)
_BY = re.compile(r" [-–] by |, by ")


class Line(NamedTuple):
    """A row of the file: a product, a variant of one, or both."""

    number: int
    values: dict[str, str]  # Its fields that are not blank.
    attributes: dict[str, str]  # By the shop's own names for them, or else by their places.

    def __call__(self, field: str) -> str:
        return self.values.get(field, "")


def product_fields(*own: Field, attribute_name: str, attribute_value: str) -> list[Field]:
    """A format's fields, and any of a book's that the shop has added a column for."""
    names = {field.name for field in own}
    numbers = range(1, _MOST_ATTRIBUTES + 1)
    return [
        *(
            field._replace(aliases=[]) if field.name == "book_id" else field
            for field in BOOK_FIELDS
            if field.name not in names
        ),
        *own,
        Field("attribute_name", [*map(attribute_name.format, numbers)], "Option's name", True),
        Field("attribute_value", [*map(attribute_value.format, numbers)], "Option's value", True),
    ]


def lines_of(table: Table) -> Iterator[Line]:
    columns = [table.columns.get(f"attribute_{part}", []) for part in ("name", "value")]
    pairs = list(zip(*columns, strict=False))
    for (number, row), (_, cells) in zip(table.records(), table.rows(), strict=True):
        attributes = {
            clean(cells[name]) or str(place): text
            for place, (name, value) in enumerate(pairs)
            if cells[value] and (text := clean(cells[value]))
        }
        yield Line(number, {field: "\n".join(row.all(field)) for field in row}, attributes)


def is_no(text: str) -> bool:
    return text.lower() in ("false", "no", "n", "0", "falsch", "faux")


def is_yes(text: str) -> bool:
    return text.lower() in ("true", "yes", "y", "1", "wahr", "vrai")


class Products:
    """Turns each product that is a book into a row for each of its variants."""

    def __init__(self, table: Table, remarks: Remarks) -> None:
        self._remarks = remarks
        self._known_skus = books_by_code("sku", filter(None, map(_code, table.values("sku"))))
        self._website = Shop.load().website.rstrip("/")
        self._has_asked_for_website = False
        self._all_are_books = not table.columns.keys() & _TELL_BOOKS_APART
        if self._all_are_books:
            remarks.notes.append(
                "No column gives a barcode, author, type or category, so every product was taken "
                "for a book."
            )

    def page(self, path: str) -> str:
        """The address of a page of the online shop, if the settings say where that is."""
        if not self._website and not self._has_asked_for_website:
            self._has_asked_for_website = True
            self._remarks.notes.append(
                "For Buy links to each book's page, give your online shop's address in the shop "
                "settings and import this file again."
            )
        return self._website and self._website + path

    def rows(self, product: Line, variants: Sequence[Line], categories: Iterable[str]) -> Rows:
        """`categories` may be paths, as in "Books > Poetry"."""
        paths = [[part.strip() for part in category.split(">")] for category in categories]
        shared = _described(product) | product.values
        rows = [self._row(shared, variant, len(variants) > 1) for variant in variants]
        # An ISBN of the product as a whole is that of its first variant which has none.
        spare = [row for row in rows if not row["isbn"]]
        if spare and not set(_isbns(shared.get("isbn", ""))) & {row["isbn"] for row in rows}:
            spare[0]["isbn"] = shared.get("isbn", "")
        names = [part for path in paths for part in reversed(path)]
        if not (self._all_are_books or self._is_book(rows, [*names, product("category")])):
            self._remarks.skip(NOT_A_BOOK, product("title"))
            return
        genres = [
            *split_words(shared.get("genres", "")),
            *(name for name in names if not _NO_GENRE.fullmatch(name)),
            *genres_among(split_words(product("keywords"))),
        ]
        for variant, row in zip(variants, rows, strict=True):
            is_edition = len(rows) > 1 and row["title"] == rows[0]["title"]
            key = str(product.number) if is_edition else ""
            yield variant.number, row | {"genres": listed(dict.fromkeys(genres)), "product": key}

    def _row(self, shared: dict[str, str], variant: Line, is_one_of_many: bool) -> dict[str, str]:
        own = _described(variant)
        row = {field: text for field, text in shared.items() if field not in _OF_ONE_EDITION}
        row |= own | {field: variant(field) for field in _OF_ONE_EDITION}
        row["sku"] = _code(variant("sku"))
        codes = _isbns(variant("barcode")) or ([] if is_one_of_many else _isbns(variant("isbn")))
        codes = codes or _isbns(own.get("isbn", ""))
        if not codes and _MEANT_FOR_ISBN.fullmatch(row["sku"]):
            codes = [row["sku"]] if isbn13_or_none(row["sku"]) else []
        row["isbn"] = "; ".join(codes)
        title = row.get("title", "")
        if binding := _BINDING.search(title):
            title = title[: binding.start()]
            row.setdefault("format", binding[1])
        if "authors" not in row and len(parts := _BY.split(title)) == 2:
            title, row["authors"] = parts
        choices = [text for text in variant.attributes.values() if text.lower() not in _NO_CHOICE]
        if is_one_of_many and "volume" in own:  # The variants are the books of a series.
            row["series"] = row.get("series", title)
            title = f"{title}, Vol. {re.sub(r'^[A-Za-z. ]+(?=[0-9])', '', own['volume'])}"
        elif is_one_of_many and "isbn" not in own:
            row["format"] = ", ".join(choices)
        return row | {"title": title}

    def _is_book(self, rows: list[dict[str, str]], categories: list[str]) -> bool:
        if any(row["isbn"] or row.get("authors") or row["sku"] in self._known_skus for row in rows):
            return True
        labels = [*categories, *(row.get("format", "") for row in rows)]
        return any(_BOOKISH.search(label.rpartition(">")[2]) for label in labels)


def _described(line: Line) -> dict[str, str]:
    """What its attributes say of a book, such as "Author" and "Binding"."""
    return {
        found[1].name: text
        for name, text in line.attributes.items()
        if (found := _ATTRIBUTES.recognise(name)) and text and text.lower() not in _NO_CHOICE
    }


def _code(text: str) -> str:
    return text.removeprefix("'")  # Written so that a spreadsheet keeps its digits.


def _isbns(cell: str) -> list[str]:
    """The ISBNs among some barcodes. A damaged one is kept, to be reported."""
    codes = (_CODE_TYPE.sub("", _code(code.strip())).strip() for code in re.split(r"[;\n]", cell))
    return [
        isbn or code
        for code in codes
        if (isbn := len(code) >= 9 and isbn13_or_none(code)) or _MEANT_FOR_ISBN.fullmatch(code)
    ]
