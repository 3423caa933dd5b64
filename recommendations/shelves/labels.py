"""Turns the engine's ids into cards, titles and reasons, in two queries for a whole page."""

from collections.abc import Sequence
from typing import NamedTuple

from bookstore.catalog.cards import BookCard, cards_by_id
from bookstore.core.id_lists import IN_LIST, id_list
from bookstore.core.sql import fetch_all
from recommendations.engine.picks import Pick, Reason
from recommendations.shelves.kinds import ShelfKey, ShelfKind, Subject
from recommendations.shelves.merchandising import running_staff_shelves
from recommendations.shelves.wording import reason_text

Row = tuple[ShelfKey, list[Pick]]


class Named(NamedTuple):
    id: int
    name: str
    slug: str


class ShelfReason(NamedTuple):
    kind: str  # One of the engine's ReasonKind.
    text: str
    book: BookCard | None = None
    author: Named | None = None
    series: Named | None = None
    genre: Named | None = None
    stars: float | None = None


class ShelfItem(NamedTuple):
    book: BookCard
    score: float
    reason: ShelfReason
    predicted_stars: float | None


class Shelf(NamedTuple):
    key: ShelfKey
    title: str
    items: list[ShelfItem]
    model_version: int | None  # None while the shop has no model.


def label_shelves(rows: Sequence[Row], model_version: int | None) -> list[Shelf]:
    labels = _Labels(rows)
    return [labels.shelf(key, picks, model_version) for key, picks in rows]


class _Labels:
    def __init__(self, rows: Sequence[Row]) -> None:
        picks = [pick for _, picks in rows for pick in picks]
        reasons = {pick.reason for pick in picks}
        self._cards = cards_by_id(
            [pick.book_id for pick in picks]
            + [reason.book_id for reason in reasons if reason.book_id]
            + [key.subject_id for key, _ in rows if key.subject == Subject.BOOK]
        )
        self._names = _read_names(
            author={reason.author_id for reason in reasons},
            series={reason.series_id for reason in reasons},
            genre={reason.genre_id for reason in reasons}
            | {key.subject_id for key, _ in rows if key.subject == Subject.GENRE},
        )
        self._reasons = {reason: self._in_words(reason) for reason in reasons}

    def shelf(self, key: ShelfKey, picks: list[Pick], model_version: int | None) -> Shelf:
        items = [
            ShelfItem(card, pick.score, self._reasons[pick.reason], pick.predicted_stars)
            for pick in picks
            if (card := self._cards.get(pick.book_id))
        ]
        name = ""
        if key.subject == Subject.STAFF_SHELF:
            if chosen := running_staff_shelves().get(key.subject_id):
                name, notes = chosen.title, {pick.book_id: pick.note for pick in chosen.picks.all()}
                items = [_with_note(item, notes.get(item.book.id)) for item in items]
        elif key.subject == Subject.GENRE and (genre := self._names.get(("genre", key.subject_id))):
            name = genre.name
        elif key.subject == Subject.BOOK and (card := self._cards.get(key.subject_id)):
            name = card.title
        return Shelf(key, _title(key, name, picks), items, model_version)

    def _in_words(self, reason: Reason) -> ShelfReason:
        book = self._cards.get(reason.book_id or 0)
        author = self._names.get(("author", reason.author_id))
        series = self._names.get(("series", reason.series_id))
        genre = self._names.get(("genre", reason.genre_id))
        text = reason_text(
            reason.kind,
            reason.stars,
            reason.words,
            book=book.title if book else None,
            author=author.name if author else None,
            series=series.name if series else None,
            genre=genre.name if genre else None,
        )
        return ShelfReason(reason.kind.value, text, book, author, series, genre, reason.stars)


def _title(key: ShelfKey, subject_name: str, picks: list[Pick]) -> str:
    definition = key.kind.definition
    if definition.is_only_popular(picks):
        return ShelfKind.POPULAR.definition.title
    heading = definition.heading
    return (heading and heading(subject_name, [pick.reason for pick in picks])) or definition.title


def _with_note(item: ShelfItem, note: str | None) -> ShelfItem:
    return item._replace(reason=item.reason._replace(text=note)) if note else item


def _read_names(**ids_by_table: set[int | None]) -> dict[tuple[str, int | None], Named]:
    wanted = {table: id_list(filter(None, ids)) for table, ids in ids_by_table.items() if any(ids)}
    selects = (
        f"SELECT '{table}', id, name, slug FROM catalog_{table} WHERE id {IN_LIST}"
        for table in wanted
    )
    rows = fetch_all(" UNION ALL ".join(selects), list(wanted.values())) if wanted else []
    return {(table, pk): Named(pk, name, slug) for table, pk, name, slug in rows}
