from typing import Any

from django.db import migrations


def bring_up_to_date(apps: Any, schema_editor: Any) -> None:
    # Keys and clues are derived, and must be those that today's code would give.
    from bookstore.readers.library.entries import Entry

    Library, KeptRow, ImportedBook, Rating, ReadingStatus = (
        apps.get_model("readers", name)
        for name in ("Library", "KeptRow", "ImportedBook", "Rating", "ReadingStatus")
    )
    for pk, reader, site in list(Library.objects.values_list("pk", "reader", "report__site")):
        rows = list(KeptRow.objects.filter(library=pk))
        for row in rows:
            entry = Entry.from_json(row.entry)
            row.key, row.clues = entry.key, entry.clues
        KeptRow.objects.bulk_update(rows, ["key", "clues"], batch_size=200)
        imported = {"reader": reader, "source": 4}
        stars = dict(Rating.objects.filter(**imported).values_list("book", "stars"))
        statuses = dict(ReadingStatus.objects.filter(**imported).values_list("book", "status"))
        ImportedBook.objects.bulk_create(
            ImportedBook(
                library_id=pk,
                book_id=book,
                stars=stars.get(book),
                status=statuses.get(book, ""),
                site=site or "",
            )
            for book in sorted(stars.keys() | statuses.keys())
        )
    apps.get_model("core", "Job").objects.filter(
        handler="bookstore.readers.library.arrivals.match_kept_rows"
    ).update(handler="bookstore.readers.library.kept_rows.match_kept_rows")


class Migration(migrations.Migration):
    dependencies = [("core", "0001_initial"), ("readers", "0003_imported_books")]

    operations = [migrations.RunPython(bring_up_to_date, migrations.RunPython.noop)]
