"""Writes each book's search text again, with its names apart and C# told from C."""

from collections import defaultdict

from django.apps.registry import Apps
from django.db import migrations

from bookstore.catalog.index.terms import search_text
from bookstore.catalog.refresh import place_text
from bookstore.core.bulk import update_values


def write_again(apps: Apps, schema_editor: object) -> None:
    Book, Credit = apps.get_model("catalog", "Book"), apps.get_model("catalog", "Credit")
    names = defaultdict(list)
    for book_id, name in Credit.objects.values_list("book_id", "author__name"):
        names[book_id].append(name)
    books = Book.objects.values_list("pk", "title", "series__name", "volume")
    texts = {
        pk: {"search_text": search_text(title, [*names[pk], place_text(series, volume)])}
        for pk, title, series, volume in books
    }
    update_values(Book, texts)


class Migration(migrations.Migration):
    dependencies = [("catalog", "0006_other_titles")]
    operations = [migrations.RunPython(write_again, migrations.RunPython.noop)]
