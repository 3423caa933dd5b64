"""The data set's books. Its averages and counts would give away held-out ratings."""

from collections import defaultdict
from collections.abc import Collection
from functools import cache
from pathlib import Path

from bookstore.catalog.importing.files import import_records
from bookstore.catalog.importing.records import BookRecord
from bookstore.catalog.importing.upsert import Plan
from bookstore.catalog.isbn import isbn13_or_none
from bookstore.catalog.lookup import books_by_identifier
from bookstore.catalog.models import BookIdentifier
from bookstore.core.errors import Refusal
from bookstore.core.importing.report import Report
from bookstore.core.importing.run import ImportRun, rarely_collecting
from bookstore.core.tables import limits
from bookstore.core.tables.cells import clean, read_code
from bookstore.core.tables.columns import Field
from bookstore.core.tables.numbers import Numbers
from bookstore.core.tables.table import Table, open_table
from bookstore.core.text import counted
from bookstore.readers.importing.goodbooks.tags import TagReader, most_used

# Not isbn13, which a spreadsheet rounded before the data set was published.
_BOOK_COLUMNS = (
    "book_id goodreads_book_id title authors isbn original_publication_year language_code image_url"
)


@rarely_collecting()
def import_catalogue(folder: Path, run: ImportRun) -> Report:
    run.progress("Reading books and tags", 0)
    table = _open(folder / "books.csv", _BOOK_COLUMNS, optional="original_title")
    report = Report(table, lists_unused_columns=False)
    tags = TagReader()
    votes = _votes(folder)
    numbers = Numbers(table, "original_publication_year")
    records, bad_isbns = {}, 0
    for line, row in table.records():
        year, isbn = row["original_publication_year"], isbn13_or_none(row["isbn"])
        bad_isbns += "isbn" in row and not isbn
        try:
            goodreads_id = read_code(row["goodreads_book_id"], "Goodreads id")
            shelves = votes.get(goodreads_id, {})
            genres, keywords = tags.read(shelves)
            records[line] = BookRecord(
                book_id=read_code(row["book_id"], "book id"),
                goodreads_id=goodreads_id,
                title=row["title"],
                other_titles=[row["original_title"]] if row["original_title"] else (),
                authors=[" ".join(name.split()) for name in row["authors"].split(",")],
                genres=genres,
                keywords=keywords,
                tags=most_used(shelves),
                year=numbers.whole(year, "year") if year else None,
                language=row["language_code"],
                cover_url="" if "nophoto" in row["image_url"] else row["image_url"],
                isbn=isbn or "",
            )
        except Refusal as refusal:
            report.refusals[line] = str(refusal)
    if bad_isbns:
        report.notes.append(f"Left out {counted(bad_isbns, 'ISBN')} with a wrong check digit.")
    if not votes:
        report.notes.append("Without tags.csv and book_tags.csv, the books have no genres.")
    _check_ids_are_free(records.values())
    return import_records(records, report, run)


def _check_ids_are_free(records: Collection[BookRecord]) -> None:
    """Its ids are 1 to 10,000. If a shop's own books have those, they would get its ratings."""
    ours = books_by_identifier(record.book_id for record in records)
    theirs = books_by_identifier(
        (record.goodreads_id for record in records), BookIdentifier.Scheme.GOODREADS
    )
    doubtful = [r for r in records if ours.get(r.book_id) not in (None, theirs.get(r.goodreads_id))]
    for error in Plan(doubtful).errors.values():
        raise Refusal(f"{error} Import goodbooks into a shop of its own. Nothing was imported.")


def _votes(folder: Path) -> dict[str, dict[str, int]]:
    """For each Goodreads id, how many readers used each tag."""
    if not all((folder / name).is_file() for name in ("tags.csv", "book_tags.csv")):
        return {}
    names = {
        read_code(row["tag_id"], "tag id"): row["tag_name"]
        for _, row in _open(folder / "tags.csv", "tag_id tag_name").records()
        if row["tag_name"]
    }
    table = _open(folder / "book_tags.csv", "goodreads_book_id tag_id count")
    book, tag, count = (table.columns[name][0] for name in ("goodreads_book_id", "tag_id", "count"))
    votes: dict[str, dict[str, int]] = defaultdict(dict)
    code = cache(lambda cell: read_code(clean(cell), "number"))
    for _, cells in table.rows():
        name, readers = names.get(code(cells[tag])), code(cells[count])
        if name and readers.isdecimal():  # A few counts are negative.
            votes[code(cells[book])][name] = int(readers)
    return votes


def _open(path: Path, columns: str, *, optional: str = "") -> Table:
    try:
        fields = [Field(name) for name in f"{columns} {optional}".split()]
        table = open_table(path, fields, max_rows=limits.MAX_ACTIVITY_ROWS)
    except Refusal as refusal:
        raise Refusal(f"{path.name}: {refusal}") from None
    if missing := [name for name in columns.split() if name not in table.columns]:
        raise Refusal(
            f"{path.name} is not goodbooks-10k's: it has no column {', '.join(missing)}. "
            "For any other catalogue, use import_books."
        )
    return table
