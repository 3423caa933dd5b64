"""Chooses the books of one shelf: by the engine, by staff, or by the stopgap."""

from collections.abc import Collection, Sequence
from functools import lru_cache
from typing import Any

from bookstore.core.models import Revision
from bookstore.core.revisions import current_revisions
from recommendations.engine.picks import Pick, Reason, ReasonKind
from recommendations.engine.recommender import Recommender
from recommendations.live import OpenModel, live_model
from recommendations.shelves.filters import ShelfFilter
from recommendations.shelves.keys import (
    ABOUT_A_BOOK,
    SIMILAR_KINDS,
    STRATEGY_KINDS,
    ShelfKey,
    ShelfKind,
)
from recommendations.shelves.merchandising import blocked_from, pinned_to, running_staff_shelves
from recommendations.shelves.stopgap import stopgap_picks
from recommendations.shelves.viewer import STRANGER, Viewer

_STRATEGY_OF = {kind: name for name, kind in STRATEGY_KINDS.items()}
_SIMILARITY_OF: dict[ShelfKind, Any] = {kind: name for name, kind in SIMILAR_KINDS.items()}


class Picker:
    def __init__(self, viewer: Viewer, shelf_filter: ShelfFilter) -> None:
        self.viewer = viewer
        self.model = live_model()
        self._filter = shelf_filter
        self.recommender = self.model and _recommender_for(self.model, viewer, shelf_filter)

    def picks(
        self, key: ShelfKey, limit: int, shown: Sequence[int] = (), avoid: Collection[int] = ()
    ) -> list[Pick]:
        chosen = self._chosen_by_staff(key, {*shown, *avoid})[:limit]
        if key.kind == ShelfKind.STAFF or len(chosen) == limit:
            return chosen
        limit -= len(chosen)
        if key.kind in ABOUT_A_BOOK:
            avoid = {*avoid, *blocked_from(key.subject_id), *(pick.book_id for pick in chosen)}
        if self.recommender and self._model_knows(key):
            return chosen + _by_engine(self.recommender, key, limit, shown=shown, avoid=avoid)
        avoid = {*avoid, *shown, *self.viewer.known_book_ids}
        return chosen + stopgap_picks(key, self._filter.books(), self.viewer.history, limit, avoid)

    def _model_knows(self, key: ShelfKey) -> bool:
        return self.model is not None and (
            key.kind not in ABOUT_A_BOOK or key.subject_id <= self.model.last_book_id
        )

    def _chosen_by_staff(self, key: ShelfKey, avoid: set[int]) -> list[Pick]:
        if key.kind == ShelfKind.STAFF and (shelf := running_staff_shelves().get(key.subject_id)):
            book_ids = [pick.book_id for pick in shelf.picks.all()]
        elif key.kind in (ShelfKind.SIMILAR, ShelfKind.ALSO_LIKED):
            book_ids = pinned_to(key.subject_id)
        else:
            return []
        if not book_ids:
            return []
        eligible = set(self._filter.books().filter(pk__in=book_ids).values_list("pk", flat=True))
        eligible -= {*avoid, *self.viewer.known_book_ids}
        return [Pick(pk, 1.0, Reason(ReasonKind.STAFF_PICK)) for pk in book_ids if pk in eligible]


def _recommender_for(model: OpenModel, viewer: Viewer, wanted: ShelfFilter) -> Recommender:
    if viewer is STRANGER and not (wanted.genre_ids or wanted.exclude):
        revision = current_revisions()[Revision.Topic.CATALOGUE]
        return _for_strangers(model, revision, wanted.needs_stock)
    return Recommender(model.engine, viewer.history, *wanted.masks(model))


@lru_cache(maxsize=1)
def _for_strangers(model: OpenModel, catalogue_revision: int, in_stock: bool) -> Recommender:
    """They may all be offered the same books, so that is worked out once."""
    return Recommender(model.engine, STRANGER.history, *ShelfFilter(in_stock=in_stock).masks(model))


def _by_engine(recommender: Recommender, key: ShelfKey, limit: int, **page: Any) -> list[Pick]:
    match key.kind:
        case ShelfKind.POPULAR_WITH_AGE:
            return recommender.popular(limit, group="age", **page)
        case ShelfKind.POPULAR_IN_REGION:
            return recommender.popular(limit, group="region", **page)
        case ShelfKind.TOP_IN_GENRE:
            return recommender.popular(limit, genre_id=key.subject_id, **page)
        case ShelfKind.BECAUSE:
            return recommender.because_you_liked(key.subject_id, limit, **page)
        case ShelfKind.CONTINUE_SERIES:
            return recommender.continue_series(limit, **page)
        case ShelfKind.MORE_FROM_AUTHORS:
            return recommender.more_from_authors(limit, **page)
        case ShelfKind.READERS_LIKE_YOU:
            return recommender.readers_like_you(limit, **page)
        case ShelfKind.ONBOARDING:
            return recommender.onboarding(limit, **page)
        case kind if kind in _SIMILARITY_OF:
            return recommender.similar(key.subject_id, _SIMILARITY_OF[kind], limit, **page)
        case kind:
            return recommender.recommend(_STRATEGY_OF[kind], limit, **page)
