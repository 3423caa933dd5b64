"""Chooses a shelf's books: staff's first, then the engine's or the fallback's.

Every one of them passes a mask of the engine's `Eligibility`, which holds the rules and filters.
"""

from collections.abc import Collection, Sequence
from dataclasses import replace
from functools import cached_property, lru_cache

from bookstore.catalog.audiences import ADULT_AGE
from bookstore.catalog.filters import UNFILTERED, Filters
from bookstore.core.context import current_shop
from recommendations.engine.fallback import Fallback
from recommendations.engine.picks import Pick, Reason, ReasonKind
from recommendations.engine.recommender import Recommender
from recommendations.engine.wish import NO_WISH, Wish
from recommendations.experiments.arms import assign_strategy
from recommendations.live import OpenModel, live_model
from recommendations.shelves import catalogue
from recommendations.shelves.kinds import STRATEGY_KINDS, ShelfKey, ShelfKind, Subject
from recommendations.shelves.merchandising import blocked_from
from recommendations.shelves.viewer import STRANGER, Viewer

_PLAIN = (UNFILTERED, Filters(in_stock=True))


def enforced(filters: Filters, viewer: Viewer) -> Filters:
    """With what no caller can lift: the shop's rule on stock, and a young reader's age."""
    if current_shop().recommend_only_in_stock:
        filters = replace(filters, in_stock=True)
    age = viewer.age
    if age is not None and age < ADULT_AGE and (filters.age is None or age < filters.age):
        filters = replace(filters, age=age)
    return filters


class Picker:
    def __init__(
        self,
        viewer: Viewer,
        filters: Filters = UNFILTERED,
        exclude: Collection[int] = (),
        wish: Wish = NO_WISH,
    ) -> None:
        filters = enforced(filters, viewer)
        self.viewer, self._filters, self._exclude = viewer, filters, exclude
        self._wish = replace(wish, age=filters.age)
        self.model = model = live_model()
        self.recommender: Recommender | None = None
        if model and viewer is STRANGER and filters in _PLAIN and not exclude:
            self.recommender = _for_strangers(model, catalogue.catalogue_revision(), filters)
        elif model:
            masks = catalogue.masks(model.engine, filters, exclude)
            self.recommender = Recommender(model.engine, viewer.history, *masks)

    @cached_property
    def _fallback(self) -> Fallback:
        books = catalogue.with_newer_books(self.model)
        masks = catalogue.masks(books, self._filters, self._exclude)
        return Fallback(books, self.viewer.history, *masks, catalogue.popularity_if_liked(books))

    def knowing(self, *book_ids: int) -> Recommender | None:
        """The recommender, unless the model is older than one of these books."""
        known = self.model and max(book_ids) <= self.model.last_book_id
        return self.recommender if known else None

    def picks(self, key: ShelfKey, limit: int, shown: Sequence[int] = ()) -> list[Pick]:
        return self.after(self.staff_choice(key, limit, shown), key, limit, shown)

    def staff_choice(self, key: ShelfKey, limit: int, shown: Sequence[int] = ()) -> list[Pick]:
        choice = key.kind.definition.staff_choice
        if not (choice and (book_ids := choice(key.subject_id))):
            return []
        beside = [key.subject_id] if key.subject == Subject.BOOK else []
        eligible = (self.knowing(*beside, *book_ids) or self._fallback).eligible
        among = eligible.acceptable
        for seed in eligible.catalogue.rows_of(beside).tolist():
            among = eligible.fit_beside(seed, among)
        book_ids = [pk for pk in eligible.passing(book_ids, among) if pk not in shown]
        return [Pick(pk, 1.0, Reason(ReasonKind.STAFF_PICK)) for pk in book_ids[:limit]]

    def after(
        self,
        chosen: list[Pick],
        key: ShelfKey,
        limit: int,
        shown: Sequence[int] = (),
        avoid: Collection[int] = (),
    ) -> list[Pick]:
        """The whole shelf, which begins with what staff have chosen."""
        definition, recommender = key.kind.definition, self.recommender
        if definition.subject == Subject.BOOK:
            recommender = self.knowing(key.subject_id)
            avoid = [*avoid, *blocked_from(key.subject_id)]
        elif key.kind == ShelfKind.FOR_YOU and recommender and self.viewer.history.reader_id:
            # Only the books differ between an experiment's arms, never the key or the title.
            strategy = assign_strategy(self.viewer.history.reader_id, enrol=not self.viewer.preview)
            definition = STRATEGY_KINDS[strategy].definition if strategy else definition
        source = definition.engine if recommender else definition.fallback
        if not source or len(chosen) == limit:
            return chosen
        return chosen + source(
            recommender or self._fallback,
            limit=limit - len(chosen),
            shown=[*shown, *(pick.book_id for pick in chosen)],
            avoid=avoid,
            **({definition.subject.value: key.subject_id} if definition.subject else {}),
            **({"wish": self._wish} if definition.takes_wish else {}),
        )

    def listed_with(self, book_id: int, volumes: Sequence[int]) -> list[int]:
        eligible = (self.knowing(book_id, *volumes) or self._fallback).eligible
        seeds = eligible.catalogue.rows_of([book_id]).tolist()
        others = {*eligible.passing(volumes, eligible.listed_with(seeds[0]))} if seeds else set()
        others.difference_update(blocked_from(book_id))
        return [pk for pk in volumes if pk == book_id or pk in others]


@lru_cache(maxsize=1)
def _for_strangers(model: OpenModel, catalogue_revision: int, filters: Filters) -> Recommender:
    """They may all be offered the same books, so that is worked out once."""
    return Recommender(model.engine, STRANGER.history, *catalogue.masks(model.engine, filters, ()))
