"""Everything that Grundy can say to one viewer."""

from collections.abc import Collection, Iterable, Sequence

import numpy as np
from numpy.typing import NDArray

from bookstore.catalog.cards import cards_by_id
from bookstore.catalog.filters import UNFILTERED, Filters
from bookstore.catalog.models import Genre
from recommendations.engine.picks import TasteProfile
from recommendations.engine.wish import NO_WISH, Wish
from recommendations.shelves.kinds import ShelfKey, ShelfKind, Subject
from recommendations.shelves.labels import Row, Shelf, ShelfItem, label_shelves
from recommendations.shelves.merchandising import running_staff_shelves
from recommendations.shelves.picker import Picker
from recommendations.shelves.viewer import Viewer

BOOKS_IN_A_ROW = 12
ROWS_OF_A_KIND = 2


class Shelves:
    """Make one for each request: it scores the viewer once, however many shelves it gives."""

    def __init__(
        self,
        viewer: Viewer,
        filters: Filters = UNFILTERED,
        exclude: Collection[int] = (),
        wish: Wish = NO_WISH,
    ) -> None:
        self._picker = Picker(viewer, filters, exclude, wish)
        self._recommender = self._picker.recommender
        self.model_version = self._picker.model.version if self._picker.model else None

    def get(self, key: ShelfKey, limit: int, *, shown: Sequence[int] = ()) -> Shelf:
        """One shelf. `shown` is the books on its earlier pages, in order; none comes again."""
        return label_shelves([(key, self._picker.picks(key, limit, shown))], self.model_version)[0]

    def page(
        self, keys: Iterable[ShelfKey], limit: int = BOOKS_IN_A_ROW, *, avoid: Collection[int] = ()
    ) -> list[Shelf]:
        """Those of the shelves that have books. Staff's choices all show, and no other book twice.

        Only the first may be a shelf for which popular books stand in.
        """
        chosen = {key: self._picker.staff_choice(key, limit) for key in keys}
        taken = {*avoid, *(pick.book_id for picks in chosen.values() for pick in picks)}
        rows: list[Row] = []
        for place, key in enumerate(chosen):
            picks = self._picker.after(chosen[key], key, limit, avoid=taken)
            if picks and not (place and key.kind.definition.is_only_popular(picks)):
                rows.append((key, picks))
                taken.update(pick.book_id for pick in picks)
        return [shelf for shelf in label_shelves(rows, self.model_version) if shelf.items]

    def home(self, limit: int = BOOKS_IN_A_ROW, lead: ShelfKind = ShelfKind.FOR_YOU) -> list[Shelf]:
        """Another `lead` comes first, in place of "For you"."""
        keys = self._home_keys()
        if lead != ShelfKind.FOR_YOU:
            keys = [ShelfKey(lead), *(key for key in keys if key.kind != ShelfKind.FOR_YOU)]
        return self.page(keys, limit)

    def _home_keys(self) -> list[ShelfKey]:
        staff = [ShelfKey(ShelfKind.STAFF, pk) for pk in running_staff_shelves()]
        public = [ShelfKey(kind) for kind in (ShelfKind.POPULAR, ShelfKind.TRENDING, ShelfKind.NEW)]
        history = self._picker.viewer.history
        if history.birth_year:
            public.append(ShelfKey(ShelfKind.POPULAR_WITH_AGE))
        if history.region:
            public.append(ShelfKey(ShelfKind.POPULAR_IN_REGION))
        if not (self._recommender and self._picker.viewer.has_taste):
            return [*staff, *public]
        liked = self._recommender.liked_books(ROWS_OF_A_KIND)
        genres = self._recommender.top_genres(ROWS_OF_A_KIND)
        personal = [
            ShelfKey(ShelfKind.CONTINUE_SERIES),
            *(ShelfKey(ShelfKind.BECAUSE, book_id) for book_id in liked),
            ShelfKey(ShelfKind.MORE_FROM_AUTHORS),
            ShelfKey(ShelfKind.READERS_LIKE_YOU),
            *(ShelfKey(ShelfKind.TOP_IN_GENRE, genre_id) for genre_id in genres),
        ]
        return [ShelfKey(ShelfKind.FOR_YOU), *staff, *personal, *public]

    def beside_book(
        self, book_id: int, limit: int = BOOKS_IN_A_ROW, *, avoid: Collection[int] = ()
    ) -> list[Shelf]:
        """The shelves of a book's page. `avoid` is what the page shows elsewhere."""
        kinds = (ShelfKind.BOUGHT_TOGETHER, ShelfKind.ALSO_LIKED, ShelfKind.SIMILAR_CONTENT)
        return self.page((ShelfKey(kind, book_id) for kind in kinds), limit, avoid=avoid)

    def listed_with(self, book_id: int, volumes: Sequence[int]) -> list[int]:
        """Those volumes of its series that a book's page may list, the book itself included."""
        return self._picker.listed_with(book_id, volumes)

    def explain(self, book_id: int) -> ShelfItem | None:
        """Predicted stars for any book, and why. None if no model knows it, or it is hidden."""
        if not (recommender := self._picker.knowing(book_id)):
            return None
        row = (ShelfKey(ShelfKind.FOR_YOU), [recommender.explain(book_id)])
        return next(iter(label_shelves([row], self.model_version)[0].items), None)

    def predicted_stars(self, book_ids: Sequence[int]) -> dict[int, float]:
        """Books for which nothing can be predicted are left out."""
        if not self._recommender:
            return {}
        stars = self._recommender.predict_stars(book_ids)
        return {pk: float(value) for pk, value in zip(book_ids, stars, strict=True) if value > 0}

    def affinity(self) -> tuple[NDArray[np.int64], NDArray[np.floating]]:
        """Book ids in ascending order and how well each suits, for a "best for me" sort."""
        if not (self._recommender and self._picker.model):
            return np.empty(0, np.int64), np.empty(0, np.float32)
        return self._picker.model.engine.book_ids, self._recommender.affinity()

    def taste(self) -> TasteProfile:
        return self._recommender.taste() if self._recommender else TasteProfile({}, {}, {})

    def signals(self, book_ids: Sequence[int]) -> list[dict[str, float]]:
        """For staff: what the ranker knew of each book."""
        return self._recommender.signals(book_ids) if self._recommender else [{} for _ in book_ids]

    def similar_readers(self, limit: int) -> list[tuple[int, float]]:
        """Reader ids and similarities. Some may have been deleted since the model was built."""
        return self._recommender.similar_readers(limit) if self._recommender else []


def has_its_subject(key: ShelfKey) -> bool:
    """False for a hidden book, a genre that is gone, or a staff shelf outside its dates."""
    match key.subject:
        case Subject.STAFF_SHELF:
            return key.subject_id in running_staff_shelves()
        case Subject.GENRE:
            return Genre.objects.filter(pk=key.subject_id).exists()
        case Subject.BOOK:
            return bool(cards_by_id([key.subject_id]))
    return True
