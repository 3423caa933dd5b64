"""Small exports in each site's layout."""

import csv
import io

from bookstore.readers.library.importing import import_library
from bookstore.readers.library.kept_rows import kept_rows

GOODREADS = [
    *("Book Id", "Title", "Author", "Author l-f", "ISBN", "ISBN13", "My Rating", "Average Rating"),
    *("Year Published", "Original Publication Year", "Date Read", "Date Added", "Bookshelves"),
    *("Exclusive Shelf", "My Review", "Private Notes"),
]
STORYGRAPH = [
    *("Title", "Authors", "ISBN/UID", "Read Status", "Date Added", "Last Date Read"),
    *("Dates Read", "Star Rating", "Review"),
]
LIBRARYTHING = [
    *("Book Id", "Title", "Primary Author", "Date", "Rating", "Media", "Date Started"),
    *("Date Read", "Collections", "ISBN", "ISBNs", "Entry Date"),
]
BOOKWYRM = [
    *("title", "author_text", "remote_id", "goodreads_key", "isbn_10", "isbn_13", "start_date"),
    *("finish_date", "stopped_date", "rating", "review_content", "review_published", "shelf"),
    *("shelf_name", "shelf_date"),
]
PRIVATE_NOTE = "a note for my eyes only"


def table(header, rows, delimiter=","):
    text = io.StringIO()
    writer = csv.DictWriter(text, header, delimiter=delimiter)
    writer.writeheader()
    writer.writerows(rows)
    return text.getvalue().encode()


def row(title, author, stars=4, *, shelf="read", read="", added="2020/01/01", year="", more=()):
    return {
        "Title": title,
        "Author": author,
        "ISBN": '=""',
        "My Rating": stars,
        "Average Rating": 3.9,
        "Original Publication Year": year,
        "Date Read": read,
        "Date Added": added,
        "Exclusive Shelf": shelf,
        "My Review": PRIVATE_NOTE,
        "Private Notes": PRIVATE_NOTE,
    } | dict(more)


def goodreads(*rows):
    return table(GOODREADS, rows)


def bring(reader, data):
    return import_library(reader=reader, file=io.BytesIO(data), progress=lambda *_: None)


def results(report):
    return [line.result for line in report.lines]


def doubtful_rows(reader):
    return kept_rows(reader).filter(state="doubtful")


def stars_of(reader):
    return dict(reader.ratings.values_list("book__title", "stars"))


def statuses_of(reader):
    return dict(reader.statuses.values_list("book__title", "status"))
