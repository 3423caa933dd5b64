"""Shelves for a shop, or about a book, that no model knows yet. The same rules hold."""

from collections.abc import Collection, Sequence

import numpy as np

from .catalogue import Catalogue
from .inputs import History
from .interactions import Interactions
from .methods import popular
from .picks import Pick, Reason, ReasonKind
from .rules import Audiences, Eligibility, Ranking, best_first, fill, unmuted
from .tables import Array, locate

Ids = Sequence[int]
Others = Collection[int]


class Fallback:
    """Called as `Recommender` is. It knows of each book only its place and its `popularity`."""

    def __init__(
        self,
        catalogue: Catalogue,
        history: History,
        allowed: Array,
        listed: Array,
        audiences: Audiences,
        popularity: Array,
    ) -> None:
        activity = history.activity
        books = Interactions.of(activity, np.ones(len(activity.book_ids), int), catalogue.book_ids)
        allowed = unmuted(catalogue, history, allowed)
        self.eligible = Eligibility(catalogue, books, allowed, listed, audiences)
        self._catalogue, self._popularity = catalogue, popularity
        # Ties go to the older book, as they do in browse.
        self._scores = popularity + np.linspace(1e-7, 0, catalogue.size)

    def _most_popular(self, among: Array, genre_id: int | None = None) -> Ranking:
        def reasons(rows: Array) -> list[Reason]:
            kinds = (
                ReasonKind.POPULAR if readers else ReasonKind.CATALOGUE
                for readers in self._popularity[rows].tolist()
            )
            return [Reason(kind, genre_id=genre_id) for kind in kinds]

        return Ranking(best_first(self._scores, among), reasons)

    def popular(
        self, limit: int, genre_id: int | None = None, *, shown: Ids = (), avoid: Others = ()
    ) -> list[Pick]:
        tiers = popular.genre_tiers(self._catalogue, self.eligible.in_order, genre_id)
        rankings = (self._most_popular(tier, genre_id) for tier in tiers)
        return fill(self._catalogue, rankings, limit, shown, avoid, full=True)

    def new(self, limit: int, *, shown: Ids = (), avoid: Others = ()) -> list[Pick]:
        ranking = popular.new(self._catalogue, self.eligible.in_reach, np.log1p(self._popularity))
        return fill(self._catalogue, [ranking], limit, shown, avoid, full=True)

    def similar(
        self, book_id: int, limit: int, *, shown: Ids = (), avoid: Others = ()
    ) -> list[Pick]:
        """Its authors' other books, and then those of each of its genres."""
        catalogue = self._catalogue
        seed = int(locate(catalogue.book_ids, book_id))
        if seed < 0:
            return []
        among = self.eligible.beside(seed)
        by_authors = (
            Ranking.for_one_reason(
                best_first(self._scores, among & catalogue.mask(catalogue.books_by_author[author])),
                Reason(ReasonKind.SAME_AUTHOR, author_id=catalogue.author_ids.item(author)),
            )
            for author in catalogue.authors[seed]
        )
        in_genres = (
            self._most_popular(
                among & catalogue.mask(catalogue.books_by_genre[genre]),
                catalogue.genre_ids.item(genre),
            )
            for genre in catalogue.genres[seed]
        )
        return fill(catalogue, [*by_authors, *in_genres], limit, shown, avoid, full=True)
