"""The contract of a shelf. A new entry in ShelfKind is held to it with no change here."""

from dataclasses import replace
from decimal import Decimal
from itertools import product

import pytest
from django.utils import timezone

from bookstore.catalog.filters import INPUTS, Filters
from bookstore.catalog.models import Book, Genre
from bookstore.catalog.refresh import refresh_books
from bookstore.core.models import Revision
from bookstore.core.revisions import revisions_read_once
from bookstore.readers.bulk.sales import SaleRow, record_sales
from bookstore.readers.models import Source
from recommendations.models import SimilarOverride, StaffShelf
from recommendations.shelves import ShelfKey, ShelfKind, Shelves, Subject, Viewer
from tests.factories import make_book, make_reader, rate
from tests.shops import build_model

pytestmark = pytest.mark.django_db

# No book on offer passes any of these, but for the genres, which are filled in.
FAILED_FILTERS = {
    "genre": None,
    "genre_all": None,
    "language": "fr",
    "year_from": 2021,
    "year_to": 2019,
    "length": "long",
    "pages_from": 301,
    "pages_to": 299,
    "max_price": Decimal("9.98"),
    "in_stock": True,
    "age": 12,
}


class Shop:
    """Each book opens a series whose ninth volume and box set are hidden, but can be rated."""

    def __init__(self, has_model):
        self.books = [self._book(f"Tale {n}", f"Writer {n // 2}", volume=1) for n in range(8)]
        self.ninth, self.box = (
            {
                book.pk: make_book("More", series=book.series.name, hidden=True, **volumes).pk
                for book in self.books
            }
            for volumes in ({"volume": 9}, {"volume": 1, "last_volume": 3})
        )
        self.seed = self.books[0]
        prequel = self._book("Prequel", "Writer 0", series="Tale 1", volume=0.5)
        self.stars = {self.seed.pk: 5.0, prequel.pk: 5.0}
        for number in range(3):
            reader = make_reader(external_id=str(number))
            for book in [prequel, *self.books]:
                rate(reader, book, source=Source.IMPORT)
        sale = {"receipt": "1", "occurred_at": timezone.now()}
        record_sales(rows=[SaleRow(book_id=b.pk, item=b.title, **sale) for b in self.books])
        self.staff = StaffShelf.objects.create(title="Ours", slug="ours")
        for book in self.books[4:]:
            self.staff.picks.create(book=book)
        SimilarOverride.objects.create(book=self.seed, other=self.books[5])
        Revision.bump(Revision.Topic.DISPLAY)
        self.genre, self.other_genre = Genre.objects.get(), Genre.objects.create(name="Other")
        if has_model:
            build_model()

    def _book(self, title, author, **fields):
        edition = {"pages": 300, "price": "9.99", "quantity": 0}
        fields = {"series": title, "year": 2020, "language": "en", "keywords": ["sea"]} | fields
        return make_book(title, authors=[author], genres=["Tales"], editions=[edition], **fields)

    def key(self, kind):
        subjects = {Subject.BOOK: self.seed, Subject.GENRE: self.genre}
        subject = (subjects | {Subject.STAFF_SHELF: self.staff}).get(kind.definition.subject)
        return ShelfKey(kind, subject.pk if subject else 0)

    def offered(self, kind, stars=(), filters=(), exclude=(), shown=(), **profile):
        history = Viewer.of_basket(self.stars | dict(stars)).history
        with revisions_read_once():
            shelves = Shelves(
                Viewer(replace(history, **profile)), Filters(**dict(filters)), exclude
            )
            shelf = shelves.get(self.key(kind), 20, shown=shown)
        assert all([shelf.title, *(item.reason.text for item in shelf.items)])
        return [item.book.id for item in shelf.items]


@pytest.mark.parametrize("has_model", [True, False])
def test_every_rule_and_filter_holds_on_every_shelf(has_model):
    shop = Shop(has_model)
    filters = FAILED_FILTERS | {
        "genre": (shop.other_genre.pk,),
        "genre_all": (shop.genre.pk, shop.other_genre.pk),
    }
    assert filters.keys() == INPUTS.keys()
    kinds = [
        k for k in ShelfKind if has_model or k.definition.fallback or k.definition.staff_choice
    ]
    firsts = {}
    for kind in kinds:
        assert ShelfKey.parse(str(shop.key(kind))) == shop.key(kind)
        books = shop.offered(kind)
        assert books, kind
        assert len({*books, *shop.stars}) == len(books) + len(shop.stars), kind
        assert books[0] in shop.offered(kind, filters={"genre_all": (shop.genre.pk,)}), kind
        firsts[kind] = first = books[0]
        against = {
            "read": {"stars": {first: 5}},
            "disliked series": {"stars": {shop.ninth[first]: 0.5}},
            "read in a box set": {"stars": {shop.box[first]: 5}},
            "muted author": {"muted_author_ids": [Book.objects.get(pk=first).authors.get().pk]},
            "muted genre": {"muted_genre_ids": [shop.genre.pk]},
            "a child": {"birth_year": timezone.now().year - 9},
            "a child called older": {"birth_year": timezone.now().year - 9, "filters": {"age": 30}},
            "excluded": {"exclude": [first]},
            "on an earlier page": {"shown": [first]},
            **{name: {"filters": {name: value}} for name, value in filters.items()},
        }
        for rule, case in against.items():
            assert first not in shop.offered(kind, **case), (kind, rule)

    Book.objects.filter(pk__in=firsts.values()).update(hidden=True)
    refresh_books(firsts.values())
    for kind, viewer in product(ShelfKind, [Viewer.visitor(), Viewer.of_basket(shop.stars)]):
        items = Shelves(viewer).get(shop.key(kind), 20).items
        assert not {item.book.id for item in items} & {*firsts.values()}, kind
