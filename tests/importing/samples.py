import io

import openpyxl
from stdnum import ean

from bookstore.catalog.importing.exporting import catalogue_rows
from bookstore.catalog.models import Book
from bookstore.readers.models import Rating, Sale


def isbn(number):
    """A well-formed ISBN in the 979-0 range, which is for music and holds no book."""
    digits = f"9790{number:07d}1"
    return digits + ean.calc_check_digit(digits)


def workbook(**sheets):
    """The bytes of an XLSX file with these rows on each sheet."""
    book = openpyxl.Workbook()
    book.remove(book.active)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    book.save(file := io.BytesIO())
    return file.getvalue()


def catalogue():
    """All that is stored about books, without primary keys or generated ids."""
    return sorted((row[1:] for row in catalogue_rows()), key=str)


def activity():
    ratings = Rating.objects.values_list(
        "reader__external_id", "book__title", "stars", "rated_at", "position"
    )
    sales = Sale.objects.values_list(
        "reader__external_id",
        "receipt",
        "book__title",
        "quantity",
        "occurred_at",
        "kind",
        "position",
    )
    totals = Book.objects.values_list("title", *Book.TOTALS)
    return [sorted(rows, key=str) for rows in (ratings, sales, totals)]
