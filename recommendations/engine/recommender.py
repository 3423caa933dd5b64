"""Every shelf for one reader, from one model."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from functools import cached_property
from itertools import chain

import numpy as np

from . import discover, favourites, onboarding, similar
from .hybrid.reasons import objection, reasons, signals
from .hybrid.scoring import Hybrid, affinity
from .inputs import History
from .methods import content_based, item_based, popular
from .methods.user_based import Neighbourhood
from .model import Model
from .picks import Pick, Reason, ReasonKind, TasteProfile
from .profile import Profile
from .rules import Audiences, Eligibility, Ranking, fill, unmuted
from .stars import StarPredictor
from .tables import Array, best, locate
from .wish import Wish

STRATEGIES = ("hybrid", "item", "user", "content", "popular", "trending", "new")
Ids = Sequence[int]
Others = Collection[int]


class Recommender:
    """Made for one request, and shares its work between that request's shelves.

    `allowed`, `listed` and `audiences` are the masks that `Eligibility` describes.
    Each shelf takes `shown`, the book ids on its own earlier pages in order, and `avoid`, the
    books elsewhere on the page. Ids that the model does not know are ignored.
    """

    def __init__(
        self,
        model: Model,
        history: History,
        allowed: Array,
        listed: Array | None = None,
        audiences: Audiences | None = None,
    ) -> None:
        self.model, self._history = model, history
        self._profile = Profile.of(model, history)
        allowed = unmuted(model, history, allowed)
        self.eligible = Eligibility(model, self._profile.books, allowed, listed, audiences)

    @cached_property
    def _hybrid(self) -> Hybrid:
        return Hybrid(self._profile, self.eligible, self._stars)

    @cached_property
    def _neighbourhood(self) -> Neighbourhood:
        return Neighbourhood(self._profile)

    @cached_property
    def _stars(self) -> StarPredictor:
        return StarPredictor(self._profile)

    def _shelf(
        self, rankings: Iterable[Ranking], limit: int, shown: Ids, avoid: Others, full: bool = False
    ) -> list[Pick]:
        return fill(self.model, rankings, limit, shown, avoid, full, self._stars)

    def _strategy(self, strategy: str) -> Iterator[Ranking]:
        model, eligible = self.model, self.eligible
        match strategy:
            case "trending":
                if model.trending.any():  # Many shops have no dates, and the rules take time.
                    yield popular.trending(model, eligible.in_reach)
                return
            case "new":
                yield popular.new(model, eligible.in_reach, model.log_popularity)
                return
            case "hybrid":
                hybrid = self._hybrid
                yield Ranking(hybrid.batches(), lambda rows: reasons(hybrid, hybrid.score(rows)))
            case "item":
                yield item_based.ranking(self._profile, eligible.in_order)
            case "user":
                yield self._neighbourhood.ranking(eligible.in_order)
            case "content":
                yield content_based.ranking(self._profile, eligible.in_order)
        yield popular.popular(model, eligible.in_order)

    def recommend(
        self, strategy: str, limit: int, *, shown: Ids = (), avoid: Others = ()
    ) -> list[Pick]:
        """Popular books top up a personal strategy. `trending` and `new` can run out."""
        if strategy not in STRATEGIES:
            raise ValueError(f"Unknown strategy {strategy!r}: choose from {', '.join(STRATEGIES)}.")
        return self._shelf(self._strategy(strategy), limit, shown, avoid, full=True)

    def popular(
        self,
        limit: int,
        genre_id: int | None = None,
        group: popular.Group | None = None,
        *,
        shown: Ids = (),
        avoid: Others = (),
    ) -> list[Pick]:
        """The whole shop stands in for a group that is too small; each reason says which served."""
        model = self.model
        tiers = popular.genre_tiers(model, self.eligible.in_order, genre_id)
        groups = popular.popular_in_group(model, self._history, group, tiers[-1], genre_id)
        rankings = chain(groups, (popular.popular(model, tier, genre_id) for tier in tiers))
        return self._shelf(rankings, limit, shown, avoid, full=True)

    def liked_books(self, n: int) -> list[int]:
        """Seeds for `because_you_liked`: well liked, read lately, and by different authors."""
        return self.model.book_ids[favourites.books(self._profile, n)].tolist()

    def because_you_liked(
        self, book_id: int, limit: int, *, shown: Ids = (), avoid: Others = ()
    ) -> list[Pick]:
        seed = int(locate(self.model.book_ids, book_id))
        if seed < 0:
            return []
        among = self.eligible.apart_from(seed, self.eligible.in_order)
        rankings = similar.rankings(self.model, seed, "blend", among)
        books = self._profile.books
        for place in np.flatnonzero((books.books == seed) & (books.strengths > 0)):
            reason = self._profile.because_of(int(place))
            rankings = (Ranking.for_one_reason(each.batches, reason) for each in rankings)
        return self._shelf(rankings, limit, shown, avoid)

    def continue_series(self, limit: int, *, shown: Ids = (), avoid: Others = ()) -> list[Pick]:
        model = self.model
        among = self.eligible.in_order & model.mask(self.eligible.continuations)

        def next_in(rows: Array) -> list[Reason]:
            ids = model.series_ids[model.series[rows]].tolist()
            return [Reason(ReasonKind.NEXT_IN_SERIES, series_id=series_id) for series_id in ids]

        return self._shelf([Ranking(self._hybrid.batches(among), next_in)], limit, shown, avoid)

    def more_from_authors(self, limit: int, *, shown: Ids = (), avoid: Others = ()) -> list[Pick]:
        """Other books by the authors of books that the reader liked, and liked on the whole."""
        model, liking = self.model, favourites.authors(self._profile)
        liked = np.flatnonzero(liking > 0)
        rows = model.books_by_author.items[model.books_by_author.entries(liked)[1]]

        def by(rows: Array) -> list[Reason]:
            names = (model.authors[row][liking[model.authors[row]].argmax()] for row in rows)
            return [
                Reason(ReasonKind.SAME_AUTHOR, author_id=int(model.author_ids[a])) for a in names
            ]

        ranking = Ranking(self._hybrid.batches(self.eligible.in_order & model.mask(rows)), by)
        return self._shelf([ranking], limit, shown, avoid)

    def readers_like_you(self, limit: int, *, shown: Ids = (), avoid: Others = ()) -> list[Pick]:
        near = self._neighbourhood
        ranking = near.ranking(self.eligible.in_order & near.admired())
        return self._shelf([Ranking(ranking.batches, ranking.reasons)], limit, shown, avoid)

    def top_genres(self, n: int) -> list[int]:
        """The genres that the reader likes most or has chosen, but none that they have muted."""
        model, liking = self.model, favourites.genres(self._profile)
        if muted := self._history.muted_genre_ids:
            liking[np.isin(model.genre_ids, muted)] = 0
        return model.genre_ids[best(liking, min(n, int((liking > 0).sum())))].tolist()

    def similar(
        self,
        book_id: int,
        kind: similar.SimilarKind,
        limit: int,
        *,
        shown: Ids = (),
        avoid: Others = (),
    ) -> list[Pick]:
        """Only `blend` is topped up with popular books; the others claim more, and can run out."""
        model, eligible = self.model, self.eligible
        seed = int(locate(model.book_ids, book_id))
        if seed < 0:
            return []
        if kind == "bought_together":
            if not model.together.weights[seed].any():
                return []
            among = eligible.apart_from(seed, eligible.in_reach)
        else:
            among = eligible.beside(seed)
        rankings: Iterable[Ranking] = similar.rankings(model, seed, kind, among)
        if kind == "blend":
            rankings = chain(rankings, [popular.popular(model, among)])
        return self._shelf(rankings, limit, shown, avoid, full=kind == "blend")

    def discover(
        self,
        wish: Wish,
        limit: int,
        meaning: Array | None = None,
        right_age: Array | None = None,
        *,
        shown: Ids = (),
        avoid: Others = (),
    ) -> list[Pick]:
        """With no subject and no book, a wish is for whatever suits the reader best."""
        hybrid, words = self._hybrid, discover.Words(self.model, self.model.arrays)
        among = discover.open_to(wish, self.eligible, words)
        if wish.sought or wish.like:
            ranking = discover.ranking(
                self.model, wish, words, among, hybrid.rough_scores, meaning, right_age
            )
            return self._shelf([ranking], limit, shown, avoid, full=bool(wish.by))
        rankings = (
            Ranking(hybrid.batches(tier), lambda rows: reasons(hybrid, hybrid.score(rows)))
            for tier in ([among] if right_age is None else [among & (right_age > 0), among])
        )
        return self._shelf(rankings, limit, shown, avoid, full=True)

    def onboarding(self, limit: int, *, shown: Ids = (), avoid: Others = ()) -> list[Pick]:
        """Well-known and varied books, leaning to the chosen genres and the answers so far."""
        ranking = Ranking(
            onboarding.batches(self._hybrid, self.eligible.in_order),
            lambda rows: [popular.popular_reason(self.model, row) for row in rows],
        )
        return self._shelf([ranking], limit, shown, avoid, full=True)

    def predict_stars(self, book_ids: Ids, strategy: str = "hybrid") -> Array:
        """NaN for an unknown book, and in a shop without ratings."""
        rows = locate(self.model.book_ids, book_ids)
        known = rows[rows >= 0]
        stars = np.full(len(rows), np.nan)
        if strategy == "item":
            stars[rows >= 0] = item_based.predict_stars(self._profile, known)
        elif strategy == "user":
            stars[rows >= 0] = self._neighbourhood.predict_stars(known)
        else:
            stars[rows >= 0] = self._stars(known)
        return stars

    def explain(self, book_id: int) -> Pick:
        """What the reader would make of any one book, and why."""
        rows = self.model.rows_of([book_id])
        if not len(rows):
            return Pick(book_id, 0, Reason(ReasonKind.CATALOGUE))
        scored = self._hybrid.score(rows)
        reason = objection(self._hybrid, scored) or reasons(self._hybrid, scored)[0]
        stars = self._stars(rows).item()
        return Pick(book_id, scored.scores.item(), reason, None if np.isnan(stars) else stars)

    def signals(self, book_ids: Ids) -> list[dict[str, float]]:
        """The ranker's named inputs, for staff; none for an unknown book."""
        rows = np.unique(self.model.rows_of(book_ids))
        found = signals(self._hybrid, rows)
        by_id = dict(zip(self.model.book_ids[rows].tolist(), found, strict=True))
        return [by_id.get(book_id, {}) for book_id in book_ids]

    def affinity(self) -> Array:
        """A sort key for each of `model.book_ids`, highest for the reader's best books."""
        return affinity(self._hybrid, self.eligible.unread)

    def taste(self) -> TasteProfile:
        return content_based.taste(self._profile)

    def similar_readers(self, limit: int) -> list[tuple[int, float]]:
        """Reader ids with their similarity. For staff only: it names other people."""
        near = self._neighbourhood
        ids = self.model.owner_ids[near.owners[:limit]].tolist()
        return list(zip(ids, near.similarities[:limit].tolist(), strict=True))
