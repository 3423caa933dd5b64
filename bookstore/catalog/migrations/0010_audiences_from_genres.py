"""Gives each book the audience that its genres imply."""

from collections import defaultdict
from typing import Any

from django.db import migrations

from bookstore.catalog.genre_audiences import Readership, by_genres
from bookstore.core.bulk import update_rows


def read_genres(apps: Any, schema_editor: Any) -> None:
    Book, BookGenre = apps.get_model("catalog", "Book"), apps.get_model("catalog", "BookGenre")
    genres = defaultdict(list)
    for book_id, name in BookGenre.objects.values_list("book_id", "genre__name"):
        genres[book_id].append(name)
    columns = ("audience", "audience_source", "erotica", "erotica_source")
    changed = []
    for pk, title, keywords, tags, pages, *values in Book.objects.values_list(
        "pk", "title", "keywords", "tags", "pages", *columns
    ):
        stored = Readership(*values)
        implied = by_genres(stored, genres[pk], [title, *keywords, *tags], pages)
        if implied != stored:
            changed.append([*implied, pk])
    update_rows(Book, columns, changed)


class Migration(migrations.Migration):
    dependencies = [("catalog", "0009_erotica")]
    operations = [migrations.RunPython(read_genres, migrations.RunPython.noop)]
