from typing import Any

from django.db import migrations

from bookstore.catalog.languages import language_code


def store_codes(apps: Any, schema_editor: Any) -> None:
    """The admin kept a language as it was typed. What is not a known one stays so."""
    books = apps.get_model("catalog", "Book").objects
    for typed in set(books.values_list("language", flat=True)):
        if (code := language_code(typed)) != typed and len(code) <= 3:
            books.filter(language=typed).update(language=code)


class Migration(migrations.Migration):
    dependencies = [("catalog", "0007_search_text")]

    operations = [migrations.RunPython(store_codes, migrations.RunPython.noop)]
