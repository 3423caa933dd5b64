"""The shop's own names for the authors and genres that a row mentions."""

from collections import defaultdict
from collections.abc import Sequence

from bookstore.catalog.importing.bisac import bisac_genres
from bookstore.catalog.importing.records import BookRecord
from bookstore.catalog.models import AuthorAlias, Genre, GenreAlias
from bookstore.catalog.people import read_contributor
from bookstore.catalog.roles import Contributor
from bookstore.core.text import accents_clash, name_key, slug_for


class Spellings:
    def __init__(self, records: Sequence[BookRecord]) -> None:
        people = {text: read_contributor(text) for record in records for text in record.authors}
        merged = dict(AuthorAlias.objects.values_list("key", "author__name"))
        spellings: dict[str, list[str]] = defaultdict(list)
        self._authors = {}
        for text in sorted(people, key=lambda t: people[t].name.isupper()):  # Capitals come last.
            name, role = people[text]
            alike = spellings[key := name_key(name)]
            best = merged.get(key) or next((n for n in alike if not accents_clash(n, name)), None)
            if not best:
                alike.append(name)
            self._authors[text] = str(Contributor(best or name, role))
        genres = [
            *GenreAlias.objects.values_list("key", "slug", "genre__name"),
            *Genre.objects.values_list("key", "slug", "name"),
        ]
        self._genre_by_key = {key: name for key, _, name in genres}
        self._genre_by_slug = {slug: name for _, slug, name in genres}
        self._genres: dict[str, Sequence[str]] = {}

    def apply(self, record: BookRecord) -> None:
        record.authors = [self._authors[name] for name in record.authors]
        for given in record.genres:
            if given not in self._genres:
                self._genres[given] = self._genres_meant(given.strip())
        record.genres = [name for given in record.genres for name in self._genres[given]]

    def _genres_meant(self, given: str) -> list[str]:
        subjects = None if self._known(given) else bisac_genres(given)
        return [self._genre(name) for name in ([given] if subjects is None else subjects) if name]

    def _known(self, name: str) -> str | None:
        return self._genre_by_key.get(name_key(name)) or self._genre_by_slug.get(slug_for(name))

    def _genre(self, name: str) -> str:
        if known := self._known(name):
            return known
        self._genre_by_key[name_key(name)] = self._genre_by_slug[slug_for(name)] = name
        return name
