"""The few books of the catalogue that are worth comparing with a row."""

from collections import defaultdict

from bookstore.catalog.models import Author, AuthorAlias, Book, Credit
from bookstore.catalog.people import surname_key
from bookstore.catalog.titles import title_key
from bookstore.core.batches import batched
from bookstore.core.text import name_key
from bookstore.readers.library.works import Work, load_works


class Nearby:
    """The books that share a title or an author's surname with any of some rows."""

    def __init__(self, rows: list[Work]) -> None:
        self._by_title: dict[str, list[int]] = defaultdict(list)
        self._by_surname: dict[str, list[int]] = defaultdict(list)
        for keys in batched({title_key(row.title.title) for row in rows}):
            for key, pk in Book.objects.filter(title_key__in=keys).values_list("title_key", "pk"):
                self._by_title[key].append(pk)
        _respell_merged_authors(rows)
        wanted = {surname_key(name) for row in rows for name in row.authors}
        authors = Author.objects.values_list("pk", "name") if wanted else []
        surnames = {pk: key for pk, name in authors if (key := surname_key(name)) in wanted}
        for batch in batched(surnames):
            credits = Credit.objects.filter(author__in=batch).values_list("author_id", "book_id")
            for author_id, pk in credits:
                self._by_surname[surnames[author_id]].append(pk)
        lists = [*self._by_title.values(), *self._by_surname.values()]
        self._works = load_works(pk for ids in lists for pk in ids)

    def books_for(self, row: Work) -> list[Work]:
        ids = set(self._by_title.get(title_key(row.title.title), ()))
        for name in row.authors:
            ids.update(self._by_surname.get(surname_key(name), ()))
        return [self._works[pk] for pk in ids if pk in self._works]


def _respell_merged_authors(rows: list[Work]) -> None:
    present = dict(AuthorAlias.objects.values_list("key", "author__name"))
    for row in rows:
        merged = [present[key] for key in map(name_key, row.authors) if key in present]
        row.authors = [*row.authors, *merged]
