"""Calibre's catalogue as CSV, with whichever of its columns were chosen."""

import re
from collections.abc import Sequence

from bookstore.catalog.importing.fields import BOOK_FIELDS
from bookstore.catalog.importing.formats.cells import genres_among, listed
from bookstore.core.importing.formats import Remarks, Rows, TableFormat
from bookstore.core.tables.columns import field
from bookstore.core.tables.lists import split_words
from bookstore.core.tables.table import Table
from bookstore.core.text import counted

_ITS_OWN = {"pubdate", "author_sort", "title_sort", "series_index", "identifiers", "library_name"}
_COMMON = {
    *("title", "authors", "comments", "cover", "formats", "id", "isbn", "languages", "ondevice"),
    *("publisher", "rating", "series", "size", "tags", "timestamp", "uuid"),
}
_MORE_HEADINGS = {
    "description": ["comments"],
    "received_on": ["timestamp"],
    "genres": ["#genre", "#genres"],
    "pages": ["#pages"],
}
_FIELDS = [
    *(f._replace(aliases=[*f.aliases, *_MORE_HEADINGS.get(f.name, ())]) for f in BOOK_FIELDS),
    field("identifiers", "Identifiers"),
]
_IDENTIFIER = re.compile(r"\b(isbn|goodreads):([\dXx-]+)")
_EMPHASIS = re.compile(r"\*\*|(?<!\w)_(?=\w)|(?<=[\w.!?])_(?!\w)|^#+ |\\(?=[-.*_()#\[\]])", re.M)


class _Calibre(TableFormat):
    def fits(self, headings: Sequence[str]) -> bool:
        """Strict, because the "Comments" of a shop's own list are not for its customers."""
        names = {each.lower() for each in headings if not each.startswith(("#", "Column "))}
        names = {name.replace(" ", "_") for name in names}
        return len(names & _ITS_OWN) > len(names - _ITS_OWN - _COMMON)


def _rows(table: Table, remarks: Remarks) -> Rows:
    local_covers = 0
    for line, row in table.records():
        identifiers = dict(_IDENTIFIER.findall(row["identifiers"]))
        row["isbn"] = identifiers.get("isbn") or row["isbn"]
        row["goodreads_id"] = identifiers.get("goodreads") or row["goodreads_id"]
        row["authors"] = "" if row["authors"] == "Unknown" else row["authors"].replace(" & ", "; ")
        row["description"] = _EMPHASIS.sub("", row["description"])  # It is written as Markdown.
        row["genres"] = row["genres"] or listed(genres_among(split_words(row["keywords"])))
        if not row["series"]:  # Every book has the index 1 until it is given a series.
            row["volume"] = ""
        if row["cover_url"] and not row["cover_url"].startswith(("https://", "http://")):
            local_covers += 1
            row["cover_url"] = ""
        yield line, row
    if local_covers:
        remarks.notes.append(
            f"Imported {counted(local_covers, 'row')} without the cover, which is a file on "
            "Calibre's computer. Covers can be uploaded in the admin."
        )


CALIBRE = _Calibre("Calibre catalogue", _FIELDS, [], _rows)
