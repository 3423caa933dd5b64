from collections.abc import Iterable

from bookstore.api.access.callers import ANYONE, SEE_SHELVES
from bookstore.api.catalogue.references import visible_book
from bookstore.api.protocol.cursors import CursorQuery, next_address, position
from bookstore.api.protocol.endpoints import Endpoint, operation
from bookstore.api.protocol.json import JSON
from bookstore.api.readers.endpoint import ReaderEndpoint
from bookstore.api.shelves import options
from bookstore.api.shelves.answers import Shelf, ShelfList, shelf_answers
from bookstore.api.shelves.options import shelf_named
from recommendations.engagement import Event, report
from recommendations.shelves import STRATEGY_KINDS, ShelfKey, Shelves, Viewer


class ShelfEndpoint(Endpoint):
    def shelf(self, viewer: Viewer, key: ShelfKey, asked: JSON) -> JSON:
        """The cursor lists the books given so far, so none comes again whatever changes."""
        shown = position(self, [])
        shelves = Shelves(viewer, asked["filters"], asked["exclude"])
        shelf = shelves.get(key, asked["limit"], shown=shown)
        if shelf.items and not shown:
            self._count_shown([key])
        shown += [item.book.id for item in shelf.items]
        more = len(shelf.items) == asked["limit"] and len(shown) < options.MOST_BOOKS
        [answer] = shelf_answers(self.request, [shelf])
        return answer | {"next": next_address(self, shown) if more else None}

    def home(self, viewer: Viewer) -> JSON:
        shelves = Shelves(viewer, self.query["filters"], self.query["exclude"])
        limit = self.query["limit"]
        rows = shelves.home(limit, STRATEGY_KINDS[self.query["strategy"]])
        self._count_shown(row.key for row in rows)
        answers = shelf_answers(self.request, rows)
        for answer, row in zip(answers, rows, strict=True):
            shown = [item.book.id for item in row.items]
            path = f"{self.request.path}{row.key}/"
            answer["next"] = (
                next_address(self, shown, path, without="strategy") if len(shown) == limit else None
            )
        return {"shelves": answers}

    def _count_shown(self, keys: Iterable[ShelfKey]) -> None:
        if self.request.method != "HEAD":
            for key in keys:
                report(key, Event.SHOWN)


class ShopShelves(ShelfEndpoint):
    @operation("Get the shop's shelves", ANYONE, ShelfList, options.HomeQuery)
    def get(self) -> JSON:
        """The staff, popular, trending and new shelves, with no book on two of them."""
        return self.home(Viewer.visitor())


class ShopShelf(ShelfEndpoint):
    @operation("Get one of the shop's shelves", ANYONE, Shelf, options.NamedShelfQuery)
    def get(self, shelf: str) -> JSON:
        """`popular`, `trending`, `new`, or the slug of a staff shelf."""
        return self.shelf(Viewer.visitor(), shelf_named(shelf, self.query["strategy"]), self.query)


class SimilarBooks(ShelfEndpoint):
    @operation("Get the books most like one", ANYONE, Shelf, options.SimilarQuery)
    def get(self, book_id: str) -> JSON:
        kind = options.SIMILAR_STRATEGIES[self.query["strategy"]]
        return self.shelf(Viewer.visitor(), ShelfKey(kind, visible_book(book_id).id), self.query)


class ForBasket(ShelfEndpoint):
    @operation("Recommend for a basket or ratings", ANYONE, Shelf, CursorQuery, options.Basket)
    def post(self) -> JSON:
        """Nothing given is stored. For another page, post the same body to `next`."""
        key = ShelfKey.of_strategy(self.body["strategy"])
        return self.shelf(Viewer.of_basket(self.body["stars_by_book"]), key, self.body)


class Recommendations(ReaderEndpoint, ShelfEndpoint):
    @operation("Recommend books", SEE_SHELVES, Shelf, options.ShelfQuery)
    def get(self) -> JSON:
        return self.shelf(self.viewer(), ShelfKey.of_strategy(self.query["strategy"]), self.query)


class ReaderShelves(ReaderEndpoint, ShelfEndpoint):
    @operation("Get the shelves of the home page", SEE_SHELVES, ShelfList, options.HomeQuery)
    def get(self) -> JSON:
        return self.home(self.viewer())


class ReaderShelf(ReaderEndpoint, ShelfEndpoint):
    @operation("Get one shelf of the home page", SEE_SHELVES, Shelf, options.NamedShelfQuery)
    def get(self, shelf: str) -> JSON:
        return self.shelf(self.viewer(), shelf_named(shelf, self.query["strategy"]), self.query)
