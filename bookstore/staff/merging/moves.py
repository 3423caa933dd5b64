"""How each row that points at the loser of a merge comes to point at the survivor."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from django.db.models import Case, F, ForeignKey, Max, Model, OrderBy, When, Window
from django.db.models.functions import RowNumber

from bookstore.staff.relations import pointers_to


@dataclass(frozen=True)
class Move:
    one_per: str = ""
    """The column that makes two rows twins, of which only one may remain."""

    keep: Sequence[str | OrderBy] = ()
    """The twin that sorts first remains. In a tie it is the survivor's."""

    append: bool = False
    """The loser's rows take positions after the survivor's."""

    def apply(
        self, pointer: "ForeignKey[Any, Any]", *, loser: Model, survivor: Model, **only: Any
    ) -> None:
        """`only` narrows down which of the loser's rows move."""
        rows = pointer.model._default_manager
        losers = rows.filter(**{pointer.name: loser}, **only)
        if self.one_per:
            survivor_first = Case(When(**{pointer.name: survivor}, then=0), default=1)
            place = Window(RowNumber(), self.one_per, order_by=[*self.keep, survivor_first])
            both = rows.filter(**{f"{pointer.name}__in": [loser, survivor]}).order_by()
            both = both.filter(**{f"{self.one_per}__in": losers.values(self.one_per)})
            rows.filter(pk__in=both.annotate(place=place).filter(place__gt=1).values("pk")).delete()
        if self.append:
            last = rows.filter(**{pointer.name: survivor}).aggregate(last=Max("position"))["last"]
            losers.update(position=F("position") + (last or 0) + 1)
        losers.update(**{pointer.name: survivor})


def _newest(date_field: str) -> Move:
    return Move(one_per="reader", keep=[F(date_field).desc(nulls_last=True), "-position"])


# Spelt out, so that whoever adds a foreign key has to decide what a merge does with it.
MOVES = {
    # Books.
    "catalog.Edition.book": Move(),
    "catalog.BookIdentifier.book": Move(),
    "catalog.Credit.book": Move(one_per="author", append=True),
    "catalog.BookGenre.book": Move(one_per="genre", append=True),
    "readers.Rating.book": _newest("rated_at"),
    "readers.ReadingStatus.book": _newest("changed_at"),
    "readers.Sale.book": Move(),
    "readers.Click.book": Move(),
    "readers.BookView.book": Move(),
    "readers.Reader_not_for_me.book": Move(one_per="reader"),
    "letters.SentBook.book": Move(),
    "readers.KeptRow.picked": Move(),
    "readers.ImportedBook.book": Move(one_per="library"),
    "recommendations.StaffPick.book": Move(one_per="shelf", keep=["position"]),
    "recommendations.SimilarOverride.book": Move(one_per="other"),
    "recommendations.SimilarOverride.other": Move(one_per="book"),
    # Authors.
    "catalog.Credit.author": Move(one_per="book", keep=["position"]),
    "catalog.AuthorAlias.author": Move(),
    "readers.Reader_muted_authors.author": Move(one_per="reader"),
    # Series.
    "catalog.Book.series": Move(),
    "catalog.SeriesAlias.series": Move(),
    # Genres.
    "catalog.BookGenre.genre": Move(one_per="book", keep=["position"]),
    "catalog.Book.main_genre": Move(),
    "catalog.GenreAlias.genre": Move(),
    "readers.Reader_favourite_genres.genre": Move(one_per="reader"),
    "readers.Reader_muted_genres.genre": Move(one_per="reader"),
}


def move_everything(*, loser: Model, survivor: Model) -> None:
    for pointer in pointers_to(type(loser)):
        MOVES[str(pointer)].apply(pointer, loser=loser, survivor=survivor)
