"""Adding a bulk write's rows to each book's totals."""

from collections.abc import Mapping

from django.db import connection

from bookstore.catalog.models import Book
from bookstore.core.id_lists import IN_LIST, id_list

_COLUMNS = Book.TOTALS + Book.TRUSTED_TOTALS


def add_to_totals(
    additions: Mapping[int, tuple[int, float, int]], *, trusted: bool = False
) -> None:
    """Adds ratings, stars and copies sold to each book, locking the books in order.

    Trusted ratings count in public orders at once. The others wait for a rebuild to weigh them.
    """
    rows = [
        (count, stars, copies, count * trusted, stars * trusted, book_id)
        for book_id, (count, stars, copies) in sorted(additions.items())
    ]
    with connection.cursor() as cursor:
        if connection.vendor == "sqlite":
            sums = ", ".join(f"{column} = {column} + %s" for column in _COLUMNS)
            cursor.executemany(f"UPDATE catalog_book SET {sums} WHERE id = %s", rows)
        elif rows:
            # A statement for each book would take longer than writing the ratings does.
            cursor.execute(
                f"SELECT FROM catalog_book WHERE id {IN_LIST} ORDER BY id FOR NO KEY UPDATE",
                [id_list(additions)],
            )
            sums = ", ".join(f"{column} = b.{column} + more.{column}" for column in _COLUMNS)
            arrays = ", ".join(["%s::float8[]"] * len(_COLUMNS) + ["%s::bigint[]"])
            cursor.execute(
                f"UPDATE catalog_book b SET {sums} FROM unnest({arrays}) "
                f"AS more({', '.join(_COLUMNS)}, id) WHERE b.id = more.id",
                [f"{{{','.join(map(str, column))}}}" for column in zip(*rows, strict=True)],
            )
